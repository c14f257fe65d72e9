/* For a solution that leans on headers which its author's compiler pulled in unasked. */
#ifdef __cplusplus
#include <bits/stdc++.h>
#else
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif
