/* unload ADDRESS: loads the client, connects, closes and unloads it at once, as an editor may. */
#include <windows.h>

#include "camber_client.h"

enum { ROUNDS = 20, PAUSE_MS = 20 };

#define UNLOAD_FIND(library, name)                                                                 \
    ((__typeof__(name) *)(void (*)(void))GetProcAddress(library, #name))

static LONG WINAPI unload_on_crash(EXCEPTION_POINTERS *crash) {
    (void)crash;
    return TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
}

int main(int count, char **words) {
    SetUnhandledExceptionFilter(unload_on_crash);
    for (int round = 0; round < ROUNDS; round++) {
        HMODULE library = LoadLibraryA("camber-client.dll");
        const camber_client_options options = {.address = words[count - 1]};
        camber_client *client = UNLOAD_FIND(library, camber_client_connect)(&options, NULL);
        if (!client)
            return EXIT_FAILURE;
        UNLOAD_FIND(library, camber_client_close)(client);
        FreeLibrary(library);
        Sleep(PAUSE_MS);
    }
    return EXIT_SUCCESS;
}
