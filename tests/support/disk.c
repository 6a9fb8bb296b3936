#include "disk.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <unistd.h>

static _Atomic int64_t writes_left = INT64_MAX;
static atomic_bool stays_broken;

static ssize_t write_or_fail(int file, const void *bytes, size_t size, off64_t offset) {
    int64_t left = writes_left--;
    if (left == 0 || (left < 0 && stays_broken)) {
        errno = stays_broken ? ENOSPC : EIO;
        return -1;
    }
    return pwrite64(file, bytes, size, offset);
}

/* Before any thread can be writing. */
__attribute__((constructor)) static void take_over_writes(void) {
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xSetSystemCall(system, "pwrite64", (sqlite3_syscall_ptr)write_or_fail);
}

void disk_fail_after(int64_t count, bool for_good) {
    stays_broken = for_good;
    writes_left = count;
}

bool disk_mend(void) {
    return atomic_exchange(&writes_left, INT64_MAX) < 0;
}
