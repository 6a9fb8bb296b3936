#include "wire.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>

enum {
    NODE_EMPTY,
    NODE_FOLLOWS,
    FIRST_NODE_NUMBER
};
enum {
    LONGEST_VARINT = 10,
    CHECKSUM_SIZE = 4
};

WireWriter wire_writer(Work *work) {
    return (WireWriter){.work = work, .numbers = {.key_words = 1}};
}

void wire_put(WireWriter *writer, int64_t number) {
    uint8_t bytes[LONGEST_VARINT];
    size_t size = 0;
    uint64_t rest = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
    for (; rest >= 0x80; rest >>= 7) {
        bytes[size++] = (uint8_t)(rest | 0x80);
    }
    bytes[size++] = (uint8_t)rest;
    buffer_append(&writer->bytes, writer->work, bytes, size);
}

void wire_put_text(WireWriter *writer, const char *text) {
    buffer_append(&writer->bytes, writer->work, text, strlen(text) + 1);
}

/* Each plane is a word that flags its rows in use, then those rows. */
static void put_tile(WireWriter *writer, const Node *tile) {
    wire_put(writer, tile_planes(tile));
    for (int plane = 0; plane < tile_planes(tile); plane++) {
        const uint64_t *rows = tile_rows(tile, plane);
        uint64_t words[TILE_SIZE + 1], used = 0;
        size_t count = 1;
        for (int row = 0; row < TILE_SIZE; row++) {
            if (rows[row]) {
                used |= UINT64_C(1) << row;
                words[count++] = htole64(rows[row]);
            }
        }
        words[0] = htole64(used);
        buffer_append(&writer->bytes, writer->work, words, count * sizeof *words);
    }
}

static void put_node(WireWriter *writer, const Node *node) {
    uint64_t key = (uintptr_t)node;
    const MapValue *known = map_find(&writer->numbers, &key);
    if (!node || known || !work_ok(writer->work)) {
        wire_put(writer, known ? FIRST_NODE_NUMBER + (int64_t)known->number : NODE_EMPTY);
        return;
    }
    wire_put(writer, NODE_FOLLOWS);
    if (node_level(node) == TILE_LEVEL) {
        put_tile(writer, node);
    } else {
        for (int quadrant = 0; quadrant < 4; quadrant++) {
            put_node(writer, node_child(node, quadrant));
        }
    }
    if (node_is_shared(node)) {
        map_put(&writer->numbers, writer->work, &key,
                (MapValue){.number = (uint64_t)writer->node_count});
    }
    writer->node_count++;
}

void wire_put_cells(WireWriter *writer, const Cells *cells) {
    wire_put(writer, cells ? node_level(cells) : TILE_LEVEL + 1);
    put_node(writer, cells);
}

Buffer wire_seal(WireWriter *writer) {
    uint32_t checksum = htole32(libdeflate_crc32(0, writer->bytes.data, writer->bytes.size));
    if (!buffer_append(&writer->bytes, writer->work, &checksum, CHECKSUM_SIZE)) {
        buffer_free(&writer->bytes);
    }
    map_free(&writer->numbers);
    return writer->bytes;
}

bool wire_damaged(WireReader *reader, const char *what) {
    return work_fail(reader->work, ERROR_DAMAGED, "Its stored data has %s.", what);
}

WireReader wire_reader(Work *work, const void *bytes, size_t size) {
    WireReader reader = {.work = work};
    if (size < CHECKSUM_SIZE) {
        wire_damaged(&reader, "a missing part");
        return reader;
    }
    reader.at = bytes;
    reader.end = reader.at + size - CHECKSUM_SIZE;
    uint32_t checksum;
    memcpy(&checksum, reader.end, CHECKSUM_SIZE);
    if (le32toh(checksum) != libdeflate_crc32(0, bytes, size - CHECKSUM_SIZE)) {
        wire_damaged(&reader, "a wrong checksum");
    }
    return reader;
}

static const uint8_t *take(WireReader *reader, size_t size) {
    if (!work_ok(reader->work) || size > (size_t)(reader->end - reader->at)) {
        wire_damaged(reader, "an early end");
        return NULL;
    }
    reader->at += size;
    return reader->at - size;
}

int64_t wire_get(WireReader *reader, int64_t low, int64_t high) {
    uint64_t bits = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const uint8_t *byte = take(reader, 1);
        if (!byte) {
            return low;
        }
        bits |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80) {
            break;
        }
    }
    int64_t number = (int64_t)(bits >> 1 ^ -(bits & 1));
    if (number < low || number > high) {
        wire_damaged(reader, "a number out of range");
        return low;
    }
    return number;
}

const char *wire_get_text(WireReader *reader, size_t max_size) {
    size_t left = (size_t)(reader->end - reader->at);
    size_t size = left ? strnlen((const char *)reader->at, left) + 1 : 1;
    if (size > max_size) {
        wire_damaged(reader, "text that is too long");
    }
    const uint8_t *text = take(reader, size);
    return text ? (const char *)text : "";
}

static uint64_t get_word(WireReader *reader) {
    uint64_t word = 0;
    const uint8_t *bytes = take(reader, sizeof word);
    if (bytes) {
        memcpy(&word, bytes, sizeof word);
    }
    return le64toh(word);
}

static Node *get_tile(WireReader *reader) {
    uint64_t rows[MAX_PLANES * TILE_SIZE];
    int planes = (int)wire_get(reader, 1, MAX_PLANES);
    for (int plane = 0; plane < planes; plane++) {
        uint64_t used = get_word(reader);
        for (int row = 0; row < TILE_SIZE; row++) {
            rows[plane * TILE_SIZE + row] = used >> row & 1 ? get_word(reader) : 0;
        }
    }
    return tile_create(reader->work, rows, planes);
}

static Node *get_node(WireReader *reader, int level) {
    int64_t tag = wire_get(reader, NODE_EMPTY, FIRST_NODE_NUMBER + (int64_t)reader->node_count - 1);
    if (tag == NODE_EMPTY) {
        return NULL;
    }
    if (tag != NODE_FOLLOWS) {
        const Node *known = reader->nodes[tag - FIRST_NODE_NUMBER];
        bool fits = node_level(known) == level || wire_damaged(reader, "a misplaced node");
        return fits ? cells_retain(known) : NULL;
    }
    Node *children[4];
    for (int quadrant = 0; level > TILE_LEVEL && quadrant < 4; quadrant++) {
        children[quadrant] = get_node(reader, level - 1);
    }
    Node *node = level > TILE_LEVEL
                     ? node_create(reader->work, children[0], children[1], children[2], children[3])
                     : get_tile(reader);
    if (work_reserve(reader->work, &reader->nodes, &reader->node_capacity, reader->node_count + 1,
                     sizeof node)) {
        reader->nodes[reader->node_count++] = cells_retain(node);
    }
    return node;
}

Cells *wire_get_cells(WireReader *reader) {
    int level = (int)wire_get(reader, TILE_LEVEL + 1, NODE_MAX_LEVEL);
    return cells_from_node(reader->work, get_node(reader, level));
}

bool wire_close(WireReader *reader) {
    for (size_t i = 0; i < reader->node_count; i++) {
        cells_release(reader->nodes[i]);
    }
    budget_free(reader->nodes);
    return (reader->at == reader->end || wire_damaged(reader, "bytes left over")) &&
           work_ok(reader->work);
}
