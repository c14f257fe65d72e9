/* CSV has no mark of its own, so this tells a header from a title or a line of code, and its
 * rows from other lines. */
#ifndef FORMATS_TABLE_HEADER_H
#define FORMATS_TABLE_HEADER_H

#include "formats/table/choice.h"

typedef struct csv_header {
    char delimiter; /* 0 if there is no header */
    name_rank rank; /* of its best name */
    bool is_sure;   /* by a name in it, or by a row that held a record */
    bool is_prose;  /* it has a space after a comma or semicolon, as titles and code do */
    bool is_comment;
} csv_header;

/* Splits the line into `names`, at whichever delimiter makes it most like a header. */
csv_header header_read(const chooser *judge, const text_line *line, table_row *names);
/* Whether `row`, split from `line`, belongs under the header. */
bool header_has_row(const csv_header *self, const chooser *judge, const table_row *row,
                    const text_line *line, candidate chosen);

#endif
