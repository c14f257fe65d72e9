#include "othello/node_table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_CAPACITY = 1 << 30, PREFETCH_DISTANCE = 16, HUGE_PAGE = 2 << 20 };

/* Look-ups are scattered, so small pages cost a fault and a TLB miss each. */
static void *prefer_huge_pages(void *memory, size_t bytes)
{
    size_t lead = -(uintptr_t)memory % HUGE_PAGE;
    if (memory && bytes >= lead + HUGE_PAGE)
        madvise((char *)memory + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

static uint64_t *new_column(size_t count)
{
    return prefer_huge_pages(malloc(count * sizeof(uint64_t)), count * sizeof(uint64_t));
}

static uint32_t *new_slots(size_t count)
{
    return prefer_huge_pages(calloc(count, sizeof(uint32_t)), count * sizeof(uint32_t));
}

bool node_table_open(node_table *table, size_t capacity, bool merges)
{
    capacity = capacity < 1 ? 1 : capacity > MAX_CAPACITY ? MAX_CAPACITY : capacity;
    *table = (node_table){
        .list = {new_column(capacity), new_column(capacity), new_column(capacity), 0},
        .capacity = capacity,
        .slots = merges ? new_slots(capacity * SLOTS_PER_NODE) : NULL,
    };
    return table->list.mover && table->list.opponent && table->list.weight &&
           (table->slots || !merges);
}

void node_table_clear(node_table *table)
{
    table->list.count = 0;
    if (table->slots)
        memset(table->slots, 0, table->capacity * SLOTS_PER_NODE * sizeof *table->slots);
}

void node_table_close(node_table *table)
{
    free(table->list.mover);
    free(table->list.opponent);
    free(table->list.weight);
    free(table->slots);
}

static uint64_t hash_of(uint64_t mover, uint64_t opponent)
{
    uint64_t hash = mover * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 32 ^ opponent) * 0xd6e8feb86659fd93;
}

/* The hash's high half picks the slot, and its low half the part. */
static size_t home_slot(const node_table *table, uint64_t mover, uint64_t opponent)
{
    return (hash_of(mover, opponent) >> 32) * (table->capacity * SLOTS_PER_NODE) >> 32;
}

nodes keep_part(nodes all, size_t part, size_t parts)
{
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        uint64_t mover = all.mover[i], opponent = all.opponent[i];
        all.mover[kept] = mover;
        all.opponent[kept] = opponent;
        all.weight[kept] = all.weight[i];
        kept += (uint32_t)hash_of(mover, opponent) * (uint64_t)parts >> 32 == part;
    }
    return nodes_from(all, 0, kept);
}

/* The slot that holds this very position, or the empty one where it belongs. */
static uint32_t *find_slot(const node_table *table, uint64_t mover, uint64_t opponent)
{
    for (size_t slot = home_slot(table, mover, opponent);;) {
        uint32_t entry = table->slots[slot];
        if (entry == 0 ||
            (table->list.mover[entry - 1] == mover && table->list.opponent[entry - 1] == opponent))
            return &table->slots[slot];
        if (++slot == table->capacity * SLOTS_PER_NODE)
            slot = 0;
    }
}

/* True if the position was there already. If not, its slot now names the next entry. */
static bool merge(node_table *table, const nodes *arrivals, size_t i, leaf_total *total)
{
    size_t ahead = i + PREFETCH_DISTANCE;
    if (ahead < arrivals->count)
        __builtin_prefetch(
            &table->slots[home_slot(table, arrivals->mover[ahead], arrivals->opponent[ahead])]);

    uint32_t *slot = find_slot(table, arrivals->mover[i], arrivals->opponent[i]);
    if (*slot == 0) {
        *slot = (uint32_t)table->list.count + 1;
        return false;
    }
    uint64_t *weight = &table->list.weight[*slot - 1];
    if (__builtin_add_overflow(*weight, arrivals->weight[i], weight))
        total->error = FLIPDROP_ERROR_OVERFLOW;
    return true;
}

void node_table_admit(node_table *table, nodes *arrivals, leaf_total *total)
{
    nodes *list = &table->list;
    size_t i = 0;
    for (; i < arrivals->count && list->count < table->capacity; i++) {
        if (table->slots && merge(table, arrivals, i, total))
            continue;
        list->mover[list->count] = arrivals->mover[i];
        list->opponent[list->count] = arrivals->opponent[i];
        list->weight[list->count++] = arrivals->weight[i];
    }
    *arrivals = nodes_from(*arrivals, i, arrivals->count - i);
}
