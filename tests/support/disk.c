#include "disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic int64_t writes_left = INT64_MAX;
static atomic_bool stays_broken, full;

static bool lacks_room(int file, off_t end) {
    struct stat status;
    return full && fstat(file, &status) == 0 && end > status.st_size;
}

static int allocate_or_fail(int file, off_t offset, off_t size) {
    return lacks_room(file, offset + size) ? ENOSPC : posix_fallocate(file, offset, size);
}

static ssize_t write_or_fail(int file, const void *bytes, size_t size, off64_t offset) {
    int64_t left = writes_left--;
    if (left == 0 || (left < 0 && stays_broken) || lacks_room(file, offset + (off_t)size)) {
        errno = full ? ENOSPC : EIO;
        return -1;
    }
    return pwrite64(file, bytes, size, offset);
}

/* Before any thread can be writing. */
__attribute__((constructor)) static void take_over_writes(void) {
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xSetSystemCall(system, "pwrite64", (sqlite3_syscall_ptr)write_or_fail);
    system->xSetSystemCall(system, "fallocate", (sqlite3_syscall_ptr)allocate_or_fail);
}

void disk_fill(void) {
    full = true;
}

void disk_fail_after(int64_t count, bool for_good) {
    stays_broken = for_good;
    writes_left = count;
}

bool disk_mend(void) {
    full = false;
    return atomic_exchange(&writes_left, INT64_MAX) < 0;
}
