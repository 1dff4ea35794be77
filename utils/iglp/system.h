// What several parts of the tool ask of the operating system.
#ifndef IGLP_TOOL_SYSTEM_H
#define IGLP_TOOL_SYSTEM_H

#include "support/text.h"

// Writes all the bytes. Returns 0 or an errno value.
int system_write(int file, const char *bytes, size_t size);
// Likewise, and closes the file. It takes a failed `open` too.
int system_write_and_close(int file, const char *bytes, size_t size);
// Likewise, straight into a new file or a device.
int system_write_file(const char *path, const char *bytes, size_t size);

// Appends the whole file, wherever its position is. False after an error, as on a pipe.
bool system_read(int file, Text *text);

// With every link resolved; NULL if there is nothing there.
const char *system_real_path(Arena *arena, const char *path);
// That of the running tool.
const char *system_tool_path(Arena *arena);

// Where temporary files belong.
const char *system_temporary_root(void);
// Makes a folder there, and gives its real path. NULL after an error, with errno set.
const char *system_temporary_folder(Arena *arena);

#endif
