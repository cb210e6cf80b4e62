/* A CSV file as rows of cells, and the numbers in them, as tools and spreadsheets write them. */
#ifndef KERF_TOOLS_LOGS_ROWS_H
#define KERF_TOOLS_LOGS_ROWS_H

#include "text/text.h"
#include "tools/logs/formats.h"

typedef struct kerf_rows kerf_rows;

/* Gets each row that is not blank, and at the end one with no cells. False ends the reading, as a
 * failure that the context has. */
typedef bool kerf_row_sink(void *user, kerf_rows *rows);

struct kerf_rows {
    kerf_log *log;
    uint32_t line;
    uint32_t count;      /* of this row's cells, less the empty ones at its end */
    bool is_unended;     /* the file stops within this row's line */
    uint32_t blank_rows; /* just before this one */
    /* The rest is private. */
    kerf_row_sink *sink;
    void *user;
    kerf_buffer text;
    KERF_ARRAY(uint32_t) starts;
    int last_end;
    uint32_t with_point, with_comma, like_thousands, whole;
};

bool kerf_rows_read(kerf_log *log, char separator, kerf_row_sink *sink, void *user);

/* "" past the row's end. */
const char *kerf_rows_cell(const kerf_rows *rows, uint32_t column);

/* Of a cell with a decimal point or comma, and perhaps the unit "ms". NAN: it holds no number. */
double kerf_rows_number(kerf_rows *rows, uint32_t column);

/* The same for a column that no figure comes from: its marks are no evidence about the others'. */
double kerf_rows_other_number(const kerf_rows *rows, uint32_t column);

/* The ways in which tools, C libraries and spreadsheets write that there is no value. */
bool kerf_is_blank_cell(const char *cell);

/* One that somebody added in a spreadsheet. */
bool kerf_is_summary_row(const kerf_rows *rows);

/* Of the row's last cell. 0 if that is no decimal number. */
uint32_t kerf_last_decimals(const kerf_rows *rows);

#endif
