/* A list of the nodes at one ply, which can merge equal positions by adding
 * their weights. It keeps the order of arrival, so relatives stay together. */
#ifndef OTHELLO_NODE_TABLE_H
#define OTHELLO_NODE_TABLE_H

#include "othello/nodes.h"

#include <stdbool.h>

enum { SLOTS_PER_NODE = 2, TABLE_BYTES_PER_NODE = 3 * 8 + SLOTS_PER_NODE * 4 };

typedef struct node_table {
    nodes list;
    size_t capacity;
    uint32_t *slots; /* open addressing: an index in `list` plus 1, or 0; NULL if not merging */
} node_table;

/* The capacity is brought within what a table can have. False if memory runs out. */
bool node_table_open(node_table *table, size_t capacity, bool merges);
void node_table_clear(node_table *table);
void node_table_close(node_table *table);

/* Takes nodes off the front of `arrivals` until the table is full. */
void node_table_admit(node_table *table, nodes *arrivals, leaf_total *total);

/* Keeps those of the nodes that fall to `part` of `parts`. Equal positions fall together. */
nodes keep_part(nodes all, size_t part, size_t parts);

#endif
