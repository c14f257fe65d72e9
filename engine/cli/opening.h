/* Where --position and --moves lead. */
#ifndef CLI_OPENING_H
#define CLI_OPENING_H

#include <flipdrop/othello.h>

typedef struct opening {
    int size;
    int side;           /* as given for a position that states none */
    flipdrop_game game; /* legal, and with no sides named */
    flipdrop_result end;
    uint64_t mover, opponent; /* at its end */
} opening;

/* `size` may be 0, and either text NULL. Fails unless they make one legal game. */
opening read_opening(int size, int side, const char *position, const char *moves);

#endif
