/* Prints src/catalogue.ts: the TypeScript types of the catalogue's events and commands. */
#include "proto/scene/typescript.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    camber_buffer catalogue = {0}, text = {0};
    camber_catalogue(&catalogue);
    typescript_write_messages(camber_value_in(&catalogue), "export ", &text);
    puts("// The build writes this file with catalogue_types.c.");
    fwrite(text.data, 1, text.size, stdout);
    bool whole = !catalogue.failed && !text.failed && fflush(stdout) == 0 && !ferror(stdout);
    camber_buffer_free(&catalogue);
    camber_buffer_free(&text);
    return whole ? EXIT_SUCCESS : EXIT_FAILURE;
}
