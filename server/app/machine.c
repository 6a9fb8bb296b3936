#include "machine.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool machine_data_folder(Work *work, char folder[PATH_MAX]) {
    const char *base = getenv("XDG_DATA_HOME");
    const char *rest = "lifed";
    if (!base || base[0] != '/') {
        base = getenv("HOME");
        rest = ".local/share/lifed";
    }
    if (!base || !base[0]) {
        const struct passwd *user = getpwuid(getuid());
        base = user ? user->pw_dir : NULL;
    }
    if (!base || snprintf(folder, PATH_MAX, "%s/%s", base, rest) >= PATH_MAX) {
        return work_fail(work, ERROR_INVALID,
                         "There is no home folder to keep sessions in. Name one with --data, or "
                         "keep nothing with --data :memory:.");
    }
    return true;
}

/* A file that is missing, or says "max", sets no limit. */
static void lower_to_file(uint64_t *limit, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return;
    }
    char text[32];
    uint64_t value = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    *limit = value > 0 && value < *limit ? value : *limit;
}

/* Takes `group` apart. In a container only the top of the hierarchy may exist. */
static void lower_to_groups(uint64_t *limit, const char *root, const char *hierarchy, char *group,
                            const char *name) {
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/sys/fs/cgroup%s%s/%s", root, hierarchy, group, name);
        lower_to_file(limit, path);
    }
}

uint64_t machine_memory(const char *root) {
    uint64_t limit = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    if (!groups) {
        return limit;
    }
    while (fgets(line, sizeof line, groups)) {
        char *version_1 = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0) {
            lower_to_groups(&limit, root, "", line + 3, "memory.max");
        } else if (version_1) {
            lower_to_groups(&limit, root, "/memory", version_1 + strlen(":memory:"),
                            "memory.limit_in_bytes");
        }
    }
    fclose(groups);
    return limit;
}
