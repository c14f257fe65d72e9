/* A backend's operations as loops over words, to test a width that the processor lacks. */

INLINE bool vec_any(vec v)
{
    uint64_t any = 0;
    for (int i = 0; i < VEC_WORDS; i++)
        any |= v[i];
    return any != 0;
}

INLINE vec vec_swap_bytes(vec v)
{
    for (int i = 0; i < VEC_WORDS; i++)
        v[i] = __builtin_bswap64(v[i]);
    return v;
}

INLINE vec vec_widen(const uint8_t *bytes)
{
    vec v = {0};
    for (int i = 0; i < VEC_WORDS; i++)
        v[i] = bytes[i];
    return v;
}

INLINE uint64_t bytes_equal(vec a, vec b)
{
    const vec difference = a ^ b;
    uint8_t bytes[sizeof difference];
    memcpy(bytes, &difference, sizeof bytes);
    uint64_t equal = 0;
    for (size_t i = 0; i < sizeof bytes; i++)
        equal |= (uint64_t)(bytes[i] == 0) << i;
    return equal;
}
