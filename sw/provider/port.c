/* The port is open for one call only. So the workers that a server forks take turns at it, the
 * `litepqc` command can use it between handshakes, and a board can be plugged in again. */
#define _DEFAULT_SOURCE

#include "port.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/serial.h>
#include <sys/ioctl.h>
#endif

#include "board.h"
#include "messages.h"

/* Behind a pseudo-terminal is a simulator, which pauses for longer than a board. */
#define SIMULATOR_GAP_MS 3000
#define LOCK_POLL_MS 1

/* frame.c keeps its state in globals, so a process makes one call at a time on all its devices.
 * This holds the process's id during a call. A mutex would stay locked for ever in a child that
 * another thread forked then. */
static _Atomic pid_t turn;

static struct {
    int fd;
    int64_t deadline_ms, gap_ms;
    const char *failure;
    uint8_t received[4096];
    size_t next, end;
} line;

static int64_t now_ms(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Takes the lock that the `litepqc` command takes, and then `turn`. It polls, since neither can
 * wait by a deadline. */
static int take_turn(int fd, int64_t deadline_ms) {
    const pid_t self = getpid();
    while (flock(fd, LOCK_EX | LOCK_NB) != 0 || atomic_exchange(&turn, self) == self) {
        if (now_ms() >= deadline_ms) {
            return 0;
        }
        (void)poll(NULL, 0, LOCK_POLL_MS);
    }
    return 1;
}

/* A child that was forked meanwhile would keep the lock alive after a mere close. */
static void release(int fd) {
    (void)flock(fd, LOCK_UN);
    (void)close(fd);
}

/* 1 Mbaud, 8N1, with no flow control, and no hang-up on closing. */
static int configure(int fd) {
    struct termios settings;
    if (tcgetattr(fd, &settings) != 0) {
        return 0;
    }
    cfmakeraw(&settings);
    settings.c_iflag &= ~(tcflag_t)IXOFF;
    settings.c_cflag = CS8 | CLOCAL | CREAD;
    return cfsetspeed(&settings, B1000000) == 0 && tcsetattr(fd, TCSANOW, &settings) == 0 &&
           tcflush(fd, TCIFLUSH) == 0;
}

/* Or an FTDI chip holds each reply's end for 16 ms. Other ports have no such setting. It outlasts
 * the call, and changing it costs a USB transfer. */
static void ask_for_low_latency(int fd) {
#ifdef __linux__
    struct serial_struct port = {0};
    if (ioctl(fd, TIOCGSERIAL, &port) == 0 && !(port.flags & (int)ASYNC_LOW_LATENCY)) {
        port.flags |= (int)ASYNC_LOW_LATENCY;
        (void)ioctl(fd, TIOCSSERIAL, &port);
    }
#else
    (void)fd;
#endif
}

static int is_pseudo_terminal(int fd) {
    static const char folder[] = "/dev/pts/";
    char name[64];
    return ttyname_r(fd, name, sizeof name) == 0 && strncmp(name, folder, sizeof folder - 1) == 0;
}

int port_open(const provider *p) {
    if (p->timeout_ms == 0) {
        return FAIL("device_timeout_ms must be from 1 to %d", LONGEST_TIMEOUT_MS);
    }
    const int64_t deadline_ms = now_ms() + p->timeout_ms;
    const int fd = open(p->device, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        const int cause = errno;
        char text[128] = "";
        (void)strerror_r(cause, text, sizeof text);
        return FAIL("cannot open %s: %s", p->device, text);
    }
    if (!take_turn(fd, deadline_ms)) {
        release(fd);
        return FAIL("%s: it was in use until the time-out", p->device);
    }
    memset(&line, 0, sizeof line); /* A child may have its parent's. */
    line.fd = fd;
    line.deadline_ms = deadline_ms;
    line.gap_ms = is_pseudo_terminal(fd) ? SIMULATOR_GAP_MS : LINK_GAP_MS;
    if (!configure(fd)) {
        port_close();
        return FAIL("%s: it is not a serial port for 1 Mbaud", p->device);
    }
    ask_for_low_latency(fd);
    return 1;
}

void port_close(void) {
    release(line.fd);
    OPENSSL_cleanse(&line, sizeof line); /* The link carries keys. */
    atomic_store(&turn, 0);
}

const char *port_failure(void) {
    return line.failure;
}

/* Waits for the port to be ready, until `until_ms` or the deadline. */
static int is_ready(short event, int64_t until_ms) {
    until_ms = until_ms < line.deadline_ms ? until_ms : line.deadline_ms;
    for (int64_t left = 0; line.failure == NULL && (left = until_ms - now_ms()) > 0;) {
        if (poll(&(struct pollfd){.fd = line.fd, .events = event}, 1, (int)left) > 0) {
            return 1;
        }
    }
    if (line.failure == NULL && until_ms == line.deadline_ms) {
        line.failure = "no reply came in time; does it run the firmware?";
    }
    return 0;
}

/* The bytes that a read or a write moved. */
static size_t moved(ssize_t result) {
    if (result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR)) {
        line.failure = "it is gone; was the board unplugged?";
    }
    return result > 0 ? (size_t)result : 0;
}

static int has_byte(int64_t until_ms) {
    while (line.next == line.end && is_ready(POLLIN, until_ms)) {
        line.next = 0;
        line.end = moved(read(line.fd, line.received, sizeof line.received));
    }
    return line.next != line.end;
}

int port_has_more(void) {
    return line.next != line.end || has_byte(now_ms() + line.gap_ms);
}

int board_read(uint32_t timeout_ms) {
    if (timeout_ms == BOARD_FOREVER ? has_byte(INT64_MAX) : port_has_more()) {
        return line.received[line.next++];
    }
    return line.failure != NULL ? (int)BYTE_END : BOARD_TIMEOUT;
}

void board_write(const void *data, size_t length) {
    const uint8_t *bytes = data;
    for (size_t sent = 0; sent < length && is_ready(POLLOUT, INT64_MAX);) {
        sent += moved(write(line.fd, bytes + sent, length - sent));
    }
}
