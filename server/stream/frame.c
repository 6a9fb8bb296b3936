/* Binary frames: each plane's XOR with the base that suits it best, with the zeros left out. */
#include "picture.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>

enum {
    FRAME_VERSION = 1,
    FLAG_KEY = 1,
    FLAG_DEFLATED = 2,
    MAX_TILE_BYTES = 1 + 8 * (1 + 8 * (1 + 8)),
    /* Below this, setting deflate up costs more time than the bytes it saves are worth. */
    MIN_DEFLATED_BODY = 4096,
    DEFLATE_LEVEL = 1,
};

typedef enum {
    BASE_EMPTY,
    BASE_PREVIOUS,
    BASE_OLDER,
    BASE_PREVIOUS_FIRST,
    BASE_OWN_FIRST
} BaseCode;

typedef struct {
    BaseCode code;
    const uint64_t **tiles; /* NULL for BASE_EMPTY */
} Base;

static const uint64_t *rows_at(const uint64_t **tiles, size_t tile) {
    static const uint64_t EMPTY[TILE_SIZE];
    return tiles && tiles[tile] ? tiles[tile] : EMPTY;
}

/* 1 in each byte that is not 0. */
static inline uint64_t flag_bytes(uint64_t word) {
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    return ((((word & low) + low) | word) & ~low) >> 7;
}

/* One bit for each byte that is not 0. */
static inline uint8_t mask_bytes(uint64_t word) {
    return (flag_bytes(word) * UINT64_C(0x0102040810204080)) >> 56;
}

static size_t differing_bytes(const uint64_t *a, const uint64_t *b) {
    uint64_t sums = 0;
    for (int row = 0; row < TILE_SIZE; row++) {
        sums += flag_bytes(a[row] ^ b[row]);
    }
    const uint64_t even = UINT64_C(0x00ff00ff00ff00ff);
    return (((sums & even) + ((sums >> 8) & even)) * UINT64_C(0x0001000100010001)) >> 48;
}

/* Gives up once it reaches `enough`. */
static size_t cost(const Picture *picture, int plane, Base base, size_t enough) {
    size_t total = 0;
    for (size_t tile = 0; tile < picture_tile_count(picture) && total < enough; tile++) {
        const uint64_t *rows = rows_at(picture_plane(picture, plane), tile);
        const uint64_t *under = rows_at(base.tiles, tile);
        total += rows == under ? 0 : differing_bytes(rows, under);
    }
    return total;
}

static Base choose_base(const Picture *picture, const Bases *bases, int plane) {
    Base offers[BASE_OWN_FIRST + 1]; /* the likeliest first, so that the others are cut short */
    size_t count = 0;
    if (bases->previous && plane > 0) {
        offers[count++] = (Base){BASE_PREVIOUS_FIRST, picture_plane(bases->previous, 0)};
    }
    if (bases->older) {
        offers[count++] = (Base){BASE_OLDER, picture_plane(bases->older, plane)};
    }
    if (bases->previous) {
        offers[count++] = (Base){BASE_PREVIOUS, picture_plane(bases->previous, plane)};
    }
    if (plane > 0) {
        offers[count++] = (Base){BASE_OWN_FIRST, picture_plane(picture, 0)};
    }
    offers[count++] = (Base){BASE_EMPTY, NULL};

    size_t best = 0;
    size_t least = SIZE_MAX;
    for (size_t offer = 0; offer < count; offer++) {
        size_t bytes = cost(picture, plane, offers[offer], least);
        if (bytes < least) {
            best = offer;
            least = bytes;
        }
    }
    return offers[best];
}

/* Without a branch for each row, since which rows changed is as good as random. */
static uint8_t *write_block(uint8_t *out, const uint64_t changes[8], int block) {
    uint8_t *mask = out++;
    unsigned rows = 0;
    for (int row = 0; row < 8; row++) {
        uint8_t byte = (uint8_t)(changes[row] >> (8 * block));
        *out = byte;
        out += byte != 0;
        rows |= (unsigned)(byte != 0) << row;
    }
    *mask = (uint8_t)rows;
    return out;
}

/* Returns the size, which is 0 if nothing differs. */
static size_t write_tile(uint8_t *start, const uint64_t *rows, const uint64_t *under) {
    uint8_t *out = start + 1;
    unsigned bands = 0;
    for (int band = 0; band < 8; band++) {
        uint64_t changes[8];
        uint64_t any = 0;
        for (int row = 0; row < 8; row++) {
            changes[row] = rows[band * 8 + row] ^ under[band * 8 + row];
            any |= changes[row];
        }
        if (any) {
            bands |= 1U << band;
            *out++ = mask_bytes(any);
            for (unsigned blocks = mask_bytes(any); blocks; blocks &= blocks - 1) {
                out = write_block(out, changes, __builtin_ctz(blocks));
            }
        }
    }
    *start = (uint8_t)bands;
    return bands ? (size_t)(out - start) : 0;
}

static bool write_plane(Work *work, const Picture *picture, int plane, Base base, Buffer *out) {
    size_t map_size = (picture_tile_count(picture) + 7) / 8;
    char *head = buffer_reserve(out, work, 1 + map_size);
    if (!head) {
        return false;
    }
    head[0] = (char)base.code;
    memset(head + 1, 0, map_size);
    size_t map = out->size + 1;
    out->size = map + map_size;
    for (size_t tile = 0; tile < picture_tile_count(picture); tile++) {
        const uint64_t *rows = rows_at(picture_plane(picture, plane), tile);
        const uint64_t *under = rows_at(base.tiles, tile);
        uint8_t bytes[MAX_TILE_BYTES];
        size_t size = rows == under ? 0 : write_tile(bytes, rows, under);
        if (size > 0) {
            if (!buffer_append(out, work, bytes, size)) {
                return false;
            }
            ((uint8_t *)out->data)[map + tile / 8] |= 1U << (tile % 8);
        }
    }
    return true;
}

static bool write_header(Work *work, const Picture *picture, bool key, Buffer *out) {
    const Window *window = &picture->window;
    const Region *bounds = &picture->bounds;
    double reals[] = {window->region.x, window->region.y, picture->generation, picture->population,
                      bounds->x,        bounds->y,        bounds->width,       bounds->height};
    struct {
        uint8_t bytes[8];
        uint32_t columns, rows;
        uint64_t reals[COUNT_OF(reals)];
    } header = {
        .bytes = {FRAME_VERSION, key ? FLAG_KEY : 0, window->kind, window->layer, window->scale,
                  window->planes},
        .columns = htole32(picture->across * TILE_SIZE),
        .rows = htole32(picture->down * TILE_SIZE),
    };
    _Static_assert(sizeof header == FRAME_HEADER_SIZE, "the header has no padding");
    memcpy(header.reals, reals, sizeof reals);
    for (size_t index = 0; index < COUNT_OF(reals); index++) {
        header.reals[index] = htole64(header.reals[index]);
    }
    return buffer_append(out, work, &header, sizeof header);
}

/* Compresses the frame at `start` in place, if that makes it smaller. */
static void deflate_body(Work *work, Buffer *out, size_t start) {
    char *body = out->data + start + FRAME_HEADER_SIZE;
    size_t size = out->size - start - FRAME_HEADER_SIZE;
    if (size < MIN_DEFLATED_BODY) {
        return;
    }
    char *packed = work_alloc(work, size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    size_t packed_size =
        packed && compressor ? libdeflate_zlib_compress(compressor, body, size, packed, size) : 0;
    if (packed_size > 0) {
        out->data[start + 1] |= FLAG_DEFLATED;
        out->size -= size;
        buffer_append(out, work, packed, packed_size);
    }
    libdeflate_free_compressor(compressor);
    budget_free(packed);
}

bool frame_encode(Work *work, const Picture *picture, const Bases *bases, Buffer *out) {
    if (picture->window.kind == PICTURE_LIST) {
        return frame_encode_list(work, picture, bases->previous, out);
    }
    size_t start = out->size;
    write_header(work, picture, !bases->previous, out);
    for (int plane = 0; plane < picture->window.planes && work_poll(work); plane++) {
        write_plane(work, picture, plane, choose_base(picture, bases, plane), out);
    }
    if (work_ok(work)) {
        deflate_body(work, out, start);
    }
    return work_ok(work);
}
