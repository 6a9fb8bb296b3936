/* Saves the result of `lifed run` without ever leaving half a file. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lifed/text.h"
#include "run_parts.h"

static bool refuse(Work *work, const char *path) {
    return work_fail(work, ERROR_SYSTEM, "Cannot write %s: %s.", path ? path : "the output",
                     strerror(errno));
}

static bool write_all(int descriptor, const Buffer *result) {
    for (size_t done = 0; done < result->size;) {
        ssize_t written = write(descriptor, result->data + done, result->size - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* The file that a link points to is the one to replace. */
static void resolve(const char *path, char target[PATH_MAX]) {
    if (!realpath(path, target)) {
        text_copy(target, PATH_MAX, path);
    }
}

bool run_check_output(Work *work, const char *path) {
    struct stat status;
    if (!path) {
        return true;
    }
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return refuse(work, path);
    }
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) {
        return refuse(work, path);
    }
    char target[PATH_MAX];
    resolve(path, target);
    return (exists && !S_ISREG(status.st_mode)) || access(dirname(target), W_OK) == 0 ||
           refuse(work, path);
}

static bool replace_file(Work *work, const char *path, mode_t mode, const Buffer *result) {
    char target[PATH_MAX];
    char folder[PATH_MAX];
    char temporary[PATH_MAX + 16];
    resolve(path, target);
    resolve(path, folder);
    snprintf(temporary, sizeof temporary, "%s/.lifed-XXXXXX", dirname(folder));
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) {
        return refuse(work, path);
    }
    /* Some file systems have no modes, which is no reason to fail. */
    (void)fchmod(descriptor, mode);
    if (!write_all(descriptor, result) || fsync(descriptor) != 0 ||
        rename(temporary, target) != 0) {
        refuse(work, path);
        unlink(temporary);
    }
    close(descriptor);
    return work_ok(work);
}

/* A device or a pipe cannot be replaced. */
static bool write_in_place(Work *work, const char *path, const Buffer *result) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return refuse(work, path);
    }
    if (!write_all(descriptor, result)) {
        refuse(work, path);
    }
    close(descriptor);
    return work_ok(work);
}

bool run_write_output(Work *work, const char *path, const Buffer *result) {
    if (!path) {
        return write_all(STDOUT_FILENO, result) || refuse(work, NULL);
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        return write_in_place(work, path, result);
    }
    mode_t mask = umask(0);
    umask(mask);

    /* No signal may end the process while the temporary file exists. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool ok = replace_file(work, path, exists ? status.st_mode & 0777 : 0666 & ~mask, result);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}
