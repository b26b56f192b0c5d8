/* Preloaded into quiver by the tests in sabotage.rs, to make the disk fail it at a chosen point.
 *
 * Each call that changes a file is a point. SABOTAGE=kill sends SIGKILL at point SABOTAGE_AT, and
 * SABOTAGE=full runs out of space there; either way a write is left half done. SABOTAGE=read-only
 * forbids changes to the corpus and the ledger, as permissions would for anyone but root.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static const char *mode = "";
static int chosen;
static atomic_int points;

__attribute__((constructor)) static void begin(void) {
    mode = getenv("SABOTAGE");
    chosen = atoi(getenv("SABOTAGE_AT"));
    unsetenv("LD_PRELOAD"); /* The engines are not the ones on trial. */
}

static int is_mode(const char *name) { return strcmp(mode, name) == 0; }

static int is_reached(void) { return !is_mode("read-only") && ++points >= chosen; }

static int strike(int error) {
    REAL(write)(2, "sabotaged\n", 10);
    if (is_mode("kill")) raise(SIGKILL);
    errno = error;
    return -1;
}

/* Zero if a change to the file or folder may go ahead. */
static int refuse(const char *path) {
    if (is_mode("read-only") && (strstr(path, "saved-games") || strstr(path, "reports"))) return strike(EACCES);
    return is_reached() ? strike(ENOSPC) : 0;
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int permissions = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    return flags & O_CREAT && refuse(path) ? -1 : REAL(open64)(path, flags, permissions);
}

ssize_t write(int file, const void *bytes, size_t count) {
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !is_reached()) return REAL(write)(file, bytes, count);
    REAL(write)(file, bytes, count / 2);
    return strike(ENOSPC);
}

int mkdir(const char *path, mode_t permissions) {
    return access(path, F_OK) != 0 && refuse(path) ? -1 : REAL(mkdir)(path, permissions);
}

int rename(const char *from, const char *to) { return refuse(to) ? -1 : REAL(rename)(from, to); }

int unlink(const char *path) { return refuse(path) ? -1 : REAL(unlink)(path); }

/* No power is lost in these tests, so they need not wait for the disk. */
int fsync(int file) { return (void)file, refuse(""); }

int fdatasync(int file) { return fsync(file); }
