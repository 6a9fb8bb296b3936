/*
 * The bytes of stored values. Numbers are zigzag varints. A tree is written depth first, and a node
 * met before in the same value is written as its number, so sharing survives. Each value ends in a
 * CRC-32. A reader trusts nothing: a fault fails its Work, after which it reads only zeros.
 */
#pragma once

#include "lifed/buffer.h"
#include "lifed/map.h"
#include "lifed/node.h"

typedef struct {
    Work *work;
    Buffer bytes;
    Map numbers; /* of the shared nodes written */
    int64_t node_count;
} WireWriter;

WireWriter wire_writer(Work *work);
void wire_put(WireWriter *writer, int64_t number);
void wire_put_text(WireWriter *writer, const char *text);
void wire_put_cells(WireWriter *writer, const Cells *cells);
/* Adds the checksum and hands over the bytes, which are empty if the Work failed. */
Buffer wire_seal(WireWriter *writer);

typedef struct {
    Work *work;
    const uint8_t *at, *end;
    Node **nodes;
    size_t node_count, node_capacity;
} WireReader;

WireReader wire_reader(Work *work, const void *bytes, size_t size);
/* Gives `low` for a number outside the range, and fails. */
int64_t wire_get(WireReader *reader, int64_t low, int64_t high);
/* Borrowed from the bytes. */
const char *wire_get_text(WireReader *reader, size_t max_size);
Cells *wire_get_cells(WireReader *reader);
bool wire_damaged(WireReader *reader, const char *what);
/* Fails if bytes are left over. */
bool wire_close(WireReader *reader);
