#include "decode.h"

#include <string.h>
#include <sys/param.h>

enum {
    REPLACEMENT = 0xfffd,
    DOS_END = 0x1a,
    CHUNK = 1 << 16,
    MAX_UTF8 = 4
};

typedef struct {
    size_t unit; /* bytes in a code unit: 1, 2 or 4 */
    bool big_endian;
} Encoding;

static bool has_magic(Span bytes, const char *magic) {
    return span_size(bytes) >= strlen(magic) && memcmp(bytes.at, magic, strlen(magic)) == 0;
}

bool is_zip(Span bytes) {
    return has_magic(bytes, "PK\3\4") || has_magic(bytes, "PK\5\6");
}

const char *binary_kind(Span bytes) {
    static const struct {
        const char *magic, *kind;
    } KINDS[] = {
        {"\x89PNG", "a PNG image"},
        {"\xff\xd8\xff", "a JPEG image"},
        {"GIF8", "a GIF image"},
        {"%PDF", "a PDF document"},
        {"{\\rtf", "rich text (save it as plain text)"},
        {"\xd0\xcf\x11\xe0", "an old or password-protected Office file (save it as .xlsx or CSV)"},
        {"\x1f\x8b", "gzip inside gzip (unpack it first)"},
        {"BZh", "a bzip2 archive (unpack it first)"},
        {"\3757zXZ", "an xz archive (unpack it first)"},
        {"\x28\xb5\x2f\xfd", "a zstd archive (unpack it first)"},
        {"7z\xbc\xaf", "a 7-Zip archive (unpack it first)"},
    };
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (has_magic(bytes, KINDS[i].magic)) {
            return KINDS[i].kind;
        }
    }
    return NULL;
}

/* Without a byte-order mark, the zero bytes of the first ASCII characters tell. */
static Encoding find_encoding(Span bytes) {
    unsigned char b[4] = {1, 1, 1, 1};
    memcpy(b, bytes.at, MIN(span_size(bytes), sizeof b));
    if (b[0] == 0xff && b[1] == 0xfe) {
        return (Encoding){!b[2] && !b[3] ? 4 : 2, false};
    }
    if (!b[0] && !b[1] && b[2] == 0xfe && b[3] == 0xff) {
        return (Encoding){4, true};
    }
    if ((b[0] == 0xfe && b[1] == 0xff) || (!b[0] && b[1] && !b[2] && b[3])) {
        return (Encoding){2, true};
    }
    return (Encoding){b[0] && !b[1] && b[2] && !b[3] ? 2 : 1, false};
}

static uint32_t take_unit(Span *bytes, Encoding encoding) {
    if (span_size(*bytes) < encoding.unit) {
        bytes->at = bytes->end;
        return REPLACEMENT;
    }
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.unit; i++) {
        size_t place = encoding.big_endian ? encoding.unit - 1 - i : i;
        unit |= (uint32_t)(unsigned char)*bytes->at++ << (8 * place);
    }
    return unit;
}

static bool is_character(uint32_t point) {
    return point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
}

static uint32_t take_wide(Span *bytes, Encoding encoding) {
    uint32_t point = take_unit(bytes, encoding);
    Span rest = *bytes;
    if (point >> 10 == 0xd800 >> 10) {
        uint32_t low = take_unit(&rest, encoding);
        if (low >> 10 == 0xdc00 >> 10) {
            *bytes = rest;
            return 0x10000 + ((point & 0x3ff) << 10 | (low & 0x3ff));
        }
    }
    return is_character(point) ? point : REPLACEMENT;
}

/* Latin-1 as Windows extends it. */
static uint32_t from_latin1(unsigned char byte) {
    static const uint16_t EXTRAS[32] = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
    return byte >= 0x80 && byte < 0xa0 ? EXTRAS[byte - 0x80] : byte;
}

/* A byte that starts no valid UTF-8 sequence stands for itself in Latin-1. */
static uint32_t take_narrow(Span *bytes) {
    static const uint32_t LOWEST[] = {0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*bytes->at++;
    size_t more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    if (more == 0 || lead >= 0xf8 || more > span_size(*bytes)) {
        return from_latin1(lead);
    }
    uint32_t point = lead & (0x3fU >> more);
    for (size_t i = 0; i < more; i++) {
        if ((bytes->at[i] & 0xc0) != 0x80) {
            return from_latin1(lead);
        }
        point = point << 6 | (bytes->at[i] & 0x3f);
    }
    if (point < LOWEST[more] || !is_character(point)) {
        return from_latin1(lead);
    }
    bytes->at += more;
    return point;
}

static char *put_utf8(char *to, uint32_t point) {
    static const unsigned char LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *to++ = (char)(LEADS[more] | point >> (6 * more));
    while (more-- > 0) {
        *to++ = (char)(0x80 | (point >> (6 * more) & 0x3f));
    }
    return to;
}

/* The characters that word processors and web pages put in place of plain ones. 0 drops one. */
static uint32_t plain_form(uint32_t point) {
    switch (point) {
    case 0xfeff: /* byte-order mark */
    case 0x200b: /* zero-width space */
    case 0xad:   /* soft hyphen */
    case DOS_END:
        return 0;
    case 0xa0:
    case 0x202f:
    case '\f':
        return ' ';
    case '\r':
    case 0x2028:
        return '\n';
    case 0x2212: /* minus sign */
        return '-';
    default:
        return point;
    }
}

typedef struct {
    Span bytes;
    Encoding encoding;
    size_t returns; /* carriage returns just seen */
} Decoder;

/* Fills `to` with a chunk, and returns its end; NULL at a zero byte that is more than padding. */
static char *decode_chunk(Decoder *decoder, char *to) {
    Span *bytes = &decoder->bytes;
    for (const char *full = to + CHUNK; !span_is_empty(*bytes) && to < full;) {
        uint32_t point = decoder->encoding.unit > 1 ? take_wide(bytes, decoder->encoding)
                         : *bytes->at & 0x80        ? take_narrow(bytes)
                                                    : (uint32_t)*bytes->at++;
        if (point == 0) {
            while (!span_is_empty(*bytes) && !*bytes->at) {
                bytes->at++;
            }
            return span_is_empty(*bytes) ? to : NULL;
        }
        if (point == '\n' && decoder->returns > 0) {
            /* CR CR LF is one line end that was converted twice. */
            to -= decoder->returns == 2;
        } else if (plain_form(point)) {
            to = put_utf8(to, plain_form(point));
        }
        decoder->returns = point == '\r' ? decoder->returns + 1 : 0;
    }
    return to;
}

bool decode_text(Work *work, Span bytes, Buffer *out) {
    Decoder decoder = {bytes, find_encoding(bytes), 0};
    do {
        char *room = buffer_reserve(out, work, CHUNK + MAX_UTF8);
        if (!room) {
            return false;
        }
        char *end = decode_chunk(&decoder, room);
        if (!end) {
            return work_fail(
                work, ERROR_BAD_PATTERN,
                "The file is not a pattern: it has a zero byte, so it looks like binary data.");
        }
        *end = '\0';
        out->size = (size_t)(end - out->data);
    } while (!span_is_empty(decoder.bytes) && work_poll(work));
    return work_ok(work);
}
