#include "core/math/random.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutate.h"

#include <ctype.h>

/* Each choice ends in a space. */
static const char operands[] =
    "0 1 2 (-1) (-0) 0.5 31 100 4000 16000 4294967295 4294967296 1e21 1e308 (-1e308) 5e-324 NaN "
    "Infinity (-Infinity) null undefined true '' 'a' '0' 'length' 'Car' '\\ud800' '\\0' "
    "'é'.repeat(40) 'x'.repeat(5000) [] [[],[1]] ({}) ({length:3}) ((x)=>x) Math Math.PI "
    "road.length Array.from Object.assign emit command tick seats() seats()[0] seats()[0].vars "
    "seats()[0].vars.laps seats()[1].props entity('Shot') ((a)=>(a.push(a),a))([]) "
    "((f)=>f(f))((f)=>f(f)) ";
static const char members[] =
    "at concat every fill filter find findLastIndex flat flatMap forEach includes indexOf join "
    "lastIndexOf map pop push reduce reverse shift slice some sort splice toSorted toString "
    "unshift charCodeAt endsWith padStart repeat replace split substring trim toFixed length vars "
    "laps id props tan acos cbrt pow round max keys entries assign freeze ";
static const char operators[] = "+ - * / % ** << >>> & < === && || ?? = += ?\?= , ";

static const char *mutate_choose(const char *choices, uint64_t *seed) {
    const char *at = choices + random_below(seed, (uint32_t)strlen(choices));
    while (at > choices && at[-1] != ' ')
        at--;
    return at;
}

size_t mutate_tokens(uint8_t *bytes, size_t size, size_t room, uint64_t seed) {
    for (int tries = 0; size && tries < 40; tries++) {
        size_t from = random_below(&seed, (uint32_t)size), to = from + 1;
        bool is_word = isalnum(bytes[from]);
        while (is_word && from && isalnum(bytes[from - 1]))
            from--;
        while (is_word && to < size && isalnum(bytes[to]))
            to++;
        int before = from ? bytes[from - 1] : ' ', after = to < size ? bytes[to] : ' ';
        const char *choices = !is_word        ? (strchr("+-*/%<", bytes[from]) ? operators : NULL)
                              : before == '.' ? members
                              : strchr("(\":", after) ? NULL
                                                      : operands;
        const char *choice = choices ? mutate_choose(choices, &seed) : "";
        size_t length = strcspn(choice, " ");
        if (!length || size - (to - from) + length > room)
            continue;
        memmove(bytes + from + length, bytes + to, size - to);
        memcpy(bytes + from, choice, length);
        return size - (to - from) + length;
    }
    return 0;
}
