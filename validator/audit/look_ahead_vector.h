/* The vector code of look_ahead.c, which includes this once for each WIDTH of register. */

#if WIDTH == 128 /* WebAssembly */
#define TARGET
#define NAME(name) name##_128
#define OP(name) _mm_##name
#define VECTOR __m128i
#define REPEAT(board) (board)
#define SLIDE_LINES(game, lines, merged)                                                                     \
    ((void)(merged), avx2_slide_lines(game, (__m256i){lines, lines}, &(__m256i){0}).low)
#define CAN_MERGE(game, a, b) avx2_can_merge(game, (__m256i){a, a}, (__m256i){b, b}).low
#elif WIDTH == 256
#define TARGET AVX2
#define NAME(name) name##_256
#define OP(name) _mm256_##name
#define VECTOR __m256i
#define REPEAT _mm256_broadcastsi128_si256
#define SLIDE_LINES avx2_slide_lines
#define CAN_MERGE avx2_can_merge
#else
#define TARGET AVX512
#define NAME(name) name##_512
#define OP(name) _mm512_##name
#define VECTOR __m512i
#define REPEAT _mm512_broadcast_i32x4
#define SLIDE_LINES avx512_slide_lines
#define CAN_MERGE(game, a, b) _mm512_movm_epi8(avx512_can_merge(game, a, b))
#endif

/* A comparison of these gives flags: -1 where it holds, and else 0. */
typedef int8_t NAME(bytes) __attribute__((vector_size(WIDTH / 8)));
typedef int32_t NAME(lines) __attribute__((vector_size(WIDTH / 8)));
#define BYTES NAME(bytes)
#define LOAD(sixteen_bytes) REPEAT(_mm_loadu_si128((const void *)(sixteen_bytes)))

/* The sum of each board's bytes, in all of them. */
TARGET __attribute__((always_inline)) static inline BYTES NAME(total)(BYTES bytes)
{
    const VECTOR zero = {0}, halves = OP(sad_epu8)((VECTOR)bytes, zero);
    return (BYTES)OP(shuffle_epi8)(halves + OP(bsrli_epi128)(halves, 8), zero);
}

TARGET __attribute__((always_inline)) static inline VECTOR
NAME(risks_as)(enum game game, const struct rules *rules, const __m128i places[DIRECTIONS], VECTOR boards)
{
    const VECTOR zero = {0};
    VECTOR best = OP(set1_epi8)(NO_SLIDE_RISK);
    BYTES sum = {0}, slides = {0};
    for (int slide = 0; slide < DIRECTIONS; slide++) {
        VECTOR merged, risks = zero;
        const VECTOR order = LOAD(rules->to_lines[slide]), lines = OP(shuffle_epi8)(boards, order);
        const VECTOR after = SLIDE_LINES(game, lines, &merged);
        const BYTES moved = (BYTES)((NAME(lines))after != (NAME(lines))lines);
        const BYTES legal = NAME(total)(-moved) > 0,
                    empty = (BYTES)(after | (order & OP(set1_epi8)(-128))) == 0;
        const BYTES least = NAME(total)(-empty - (BYTES)CAN_MERGE(game, OP(srli_epi32)(after, 8), after) -
                                        (BYTES)CAN_MERGE(game, OP(bsrli_epi128)(after, BOARD_SIDE), after)) -
                            1;
        const BYTES landing =
            empty & (BYTES)REPEAT(places[slide]) & (rules->spec.landing == LANDS_MOVED_LINE ? moved : legal);
        for (int kind = rules->kinds - 1; kind >= 0; kind--) {
            const int tile = rules->kind_tile[kind];
            const VECTOR partners = game == GAME_2584 ? CAN_MERGE(game, OP(set1_epi8)((char)tile), after)
                                                      : (VECTOR)((BYTES)after == only_partner(game, tile));
            const BYTES room =
                least - (BYTES)OP(slli_epi32)(partners, 8) - (BYTES)OP(srli_epi32)(partners, 8) -
                (BYTES)OP(bslli_epi128)(partners, BOARD_SIDE) - (BYTES)OP(bsrli_epi128)(partners, BOARD_SIDE);
            const VECTOR risk =
                OP(shuffle_epi8)(LOAD(risk_of_room), OP(min_epu8)((VECTOR)room, OP(set1_epi8)(ROOMY)));
            risks = OP(slli_epi64)(risks, 8) | OP(sad_epu8)(risk & (VECTOR)landing, zero);
        }
        /* Now byte k is for kind k. */
        BYTES mean = (BYTES)(risks + OP(bsrli_epi128)(risks, 8));
        mean += mean & (NAME(total)(-landing) == 1);
        best = OP(min_epu8)(best, (VECTOR)(mean | ~legal));
        sum += mean;
        slides -= legal;
    }
    const VECTOR share =
        OP(unpacklo_epi8)(OP(shuffle_epi8)(LOAD(quarter_units_per_slide), (VECTOR)slides), zero);
    const VECTOR any = OP(srli_epi16)(OP(mullo_epi16)(OP(unpacklo_epi8)((VECTOR)sum, zero), share), 2);
    const VECTOR safest = OP(mullo_epi16)(OP(unpacklo_epi8)(best, zero), OP(set1_epi16)(UNIT));
    return OP(srli_epi16)(OP(add_epi16)(safest, any), 1);
}

TARGET static void NAME(look_ahead)(const struct rules *rules, const struct board *boards, size_t count,
                                    struct risks *risks)
{
    __m128i places[DIRECTIONS];
    find_landing_places(rules, places);
    for (size_t i = 0; i < count; i += sizeof(VECTOR) / sizeof *boards) {
        VECTOR group;
        memcpy(&group, &boards[i], sizeof group);
        group = rules->spec.game == GAME_2048   ? NAME(risks_as)(GAME_2048, rules, places, group)
                : rules->spec.game == GAME_2584 ? NAME(risks_as)(GAME_2584, rules, places, group)
                                                : NAME(risks_as)(GAME_THREES, rules, places, group);
        memcpy(&risks[i], &group, sizeof group);
    }
}

#undef WIDTH
#undef TARGET
#undef NAME
#undef OP
#undef VECTOR
#undef REPEAT
#undef SLIDE_LINES
#undef CAN_MERGE
#undef BYTES
#undef LOAD
