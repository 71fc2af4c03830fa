#include "tools/client/system/system.h"

#include <limits.h>
#include <math.h>
#include <mswsock.h>
#include <stdio.h>

enum { SYSTEM_MESSAGE_CHARACTERS = 512 };

double system_seconds(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

int system_cause(void) {
    return WSAGetLastError();
}

/* The number comes first, since the words are in the player's language, and may be cut short. */
system_text system_describe(int cause) {
    wchar_t wide[SYSTEM_MESSAGE_CHARACTERS] = L"";
    char words[3 * SYSTEM_MESSAGE_CHARACTERS] = "";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, (DWORD)cause, 0, wide, SYSTEM_MESSAGE_CHARACTERS, NULL);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, words, sizeof words, NULL, NULL);
    system_text said;
    snprintf(said.text, sizeof said.text, "error %d %.140s", cause, words);
    return said;
}

bool system_says_try_again(int cause) {
    return cause == WSAEWOULDBLOCK;
}

/* ---- Threads ---- */

static DWORD WINAPI system_run(void *own) {
    system_job *job = own;
    job->run(job);
    return 0;
}

/* The thread may outlive its client, so this DLL must never be unloaded. */
bool system_start(system_job *job) {
    static const wchar_t in_this_dll;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &in_this_dll, &(HMODULE){0});
    HANDLE thread = CreateThread(NULL, 0, system_run, job, 0, NULL);
    if (thread)
        CloseHandle(thread);
    return thread != NULL;
}

void system_lock(system_mutex *mutex) {
    AcquireSRWLockExclusive(mutex);
}

void system_unlock(system_mutex *mutex) {
    ReleaseSRWLockExclusive(mutex);
}

/* ---- Sockets ---- */

/* Winsock is never stopped, since a lookup may outlive its client. */
void system_start_network(void) {
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
}

bool system_find(const char *host, const char *port, const struct addrinfo *hints,
                 struct addrinfo **found, system_text *why) {
    int failure = getaddrinfo(host, port, hints, found);
    if (failure)
        *why = system_describe(failure);
    return !failure;
}

/* Unless told otherwise, one for datagrams fails a read for each that nobody listened for. */
system_socket system_open_socket(int family, int type) {
    system_socket made =
        WSASocketW(family, type, 0, NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (made != SYSTEM_NO_SOCKET && ioctlsocket(made, (long)FIONBIO, &(u_long){1}) != 0)
        system_close_socket(&made);
    if (type == SOCK_DGRAM)
        WSAIoctl(made, SIO_UDP_CONNRESET, &(BOOL){FALSE}, sizeof(BOOL), NULL, 0, &(DWORD){0}, NULL,
                 NULL);
    return made;
}

void system_close_socket(system_socket *socket) {
    if (*socket != SYSTEM_NO_SOCKET)
        closesocket(*socket);
    *socket = SYSTEM_NO_SOCKET;
}

bool system_connect(system_socket socket, const struct addrinfo *to) {
    const BOOL on = TRUE;
    return setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof on) == 0 &&
           (connect(socket, to->ai_addr, (int)to->ai_addrlen) == 0 ||
            WSAGetLastError() == WSAEWOULDBLOCK);
}

/* Not WSAPoll, which before Windows 10 version 2004 never reports a failure to connect. */
bool system_connect_is_over(system_socket socket, int *cause) {
    fd_set done = {1, {socket}}, failed = done;
    if (select(0, NULL, &done, &failed, &(struct timeval){0}) <= 0)
        return false;
    if (getsockopt(socket, SOL_SOCKET, SO_ERROR, (char *)cause, &(int){sizeof *cause}) != 0)
        *cause = WSAGetLastError();
    return true;
}

static int system_at_once(size_t size) {
    return size < INT_MAX ? (int)size : INT_MAX;
}

ptrdiff_t system_send(system_socket socket, const uint8_t *bytes, size_t size,
                      const struct sockaddr_storage *to, socklen_t to_size) {
    return sendto(socket, (const char *)bytes, system_at_once(size), 0, (const struct sockaddr *)to,
                  to_size);
}

ptrdiff_t system_receive(system_socket socket, uint8_t *bytes, size_t capacity) {
    int size = recv(socket, (char *)bytes, system_at_once(capacity), 0);
    return size < 0 && WSAGetLastError() == WSAEMSGSIZE ? (ptrdiff_t)capacity : size;
}

/* ---- Waiting ---- */

static void system_include(fd_set *set, system_socket socket) {
    if (socket != SYSTEM_NO_SOCKET)
        set->fd_array[set->fd_count++] = socket;
}

/* select refuses to wait for nothing. */
void system_wait(system_interest interest, double seconds) {
    fd_set readers = {0}, writers = {0};
    system_include(&readers, interest.readers[0]);
    system_include(&readers, interest.readers[1]);
    system_include(&writers, interest.writer);
    fd_set failed = writers;
    long ms = (long)ceil(seconds * 1000);
    if (readers.fd_count + writers.fd_count == 0)
        Sleep((DWORD)ms);
    else
        select(0, &readers, &writers, &failed, &(struct timeval){ms / 1000, ms % 1000 * 1000});
}

/* Only sockets can be waited for together, so a bell is one that talks to itself. */
system_socket system_open_bell(void) {
    struct sockaddr_in self = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *address = (struct sockaddr *)&self;
    system_socket bell = system_open_socket(AF_INET, SOCK_DGRAM);
    if (bind(bell, address, sizeof self) != 0 ||
        getsockname(bell, address, &(int){sizeof self}) != 0 ||
        connect(bell, address, sizeof self) != 0)
        system_close_socket(&bell);
    return bell;
}

void system_ring(system_socket bell) {
    send(bell, "", 1, 0);
}

bool system_open_watch(int *watch) {
    *watch = -1;
    return true;
}

void system_close_watch(int watch) {
    (void)watch;
}

bool system_watch(int watch, system_socket socket) {
    (void)watch, (void)socket;
    return true;
}

void system_unwatch(int watch, system_socket socket) {
    (void)watch, (void)socket;
}
