#include "level/export/sink.h"

#include <errno.h>

enum { BYTES_WORTH_WRITING = 60000 };

static void put(kerf_sink *sink, const void *bytes, size_t size)
{
    if (size > 0 && !sink->error && !sink->buffer.failed) {
        errno = 0;
        if (fwrite(bytes, 1, size, sink->file) != size) {
            sink->error = errno ? errno : EIO;
        }
    }
    sink->drained += size;
}

void kerf_sink_flush(kerf_sink *sink)
{
    put(sink, sink->buffer.bytes.items, sink->buffer.bytes.count);
    sink->buffer.bytes.count = 0;
}

void kerf_sink_drain(kerf_sink *sink)
{
    if (sink->buffer.bytes.count >= BYTES_WORTH_WRITING) {
        kerf_sink_flush(sink);
    }
}

void kerf_sink_write(kerf_sink *sink, const void *bytes, size_t size)
{
    kerf_sink_flush(sink);
    put(sink, bytes, size);
}

void kerf_sink_rewind(kerf_sink *sink)
{
    kerf_sink_flush(sink);
    sink->error = sink->error ? sink->error : kerf_file_seek(sink->file, 0);
    sink->drained = 0;
}
