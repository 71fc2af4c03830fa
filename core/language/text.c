#include "core/language/text.h"

#include "core/data/text.h"

js_text *js_text_make(js_machine *m, double length) {
    if (!js_count_items(m, 1 + real_floor_int(length / 16)) ||
        !js_spend(m, 1 + (int64_t)length / 8))
        return NULL;
    js_text *text = js_allocate(m, sizeof *text + 2 * (size_t)length);
    *text = (js_text){.length = (uint32_t)length};
    return text;
}

uint32_t js_utf8_take(const char **utf8) {
    uint32_t character = (uint8_t) * (*utf8)++;
    if (character < 0x80)
        return character;
    int more = character >= 0xf0 ? 3 : character >= 0xe0 ? 2 : 1;
    for (character &= 0x3fU >> more; more--;)
        character = character << 6 | ((uint8_t) * (*utf8)++ & 0x3fU);
    return character;
}

uint32_t js_units_put(uint16_t *units, uint32_t character) {
    if (character < 0x10000) {
        units[0] = (uint16_t)character;
        return 1;
    }
    units[0] = (uint16_t)(0xd800 + ((character - 0x10000) >> 10));
    units[1] = (uint16_t)(0xdc00 + (character & 0x3ff));
    return 2;
}

const js_text *js_text_from(js_machine *m, const char *utf8) {
    uint32_t length = 0;
    for (const uint8_t *byte = (const uint8_t *)utf8; *byte; byte++)
        length += (*byte & 0xc0) == 0x80 ? 0 : *byte >= 0xf0 ? 2 : 1;
    js_text *text = js_spend(m, length / 4) ? js_text_make(m, length) : NULL;
    for (uint32_t at = 0; text && at < length;)
        at += js_units_put(text->units + at, js_utf8_take(&utf8));
    return text;
}

const js_text *js_text_part(js_machine *m, const js_text *text, uint32_t from, uint32_t to) {
    js_text *part = js_text_make(m, to > from ? to - from : 0);
    if (part)
        memcpy(part->units, text->units + from, 2 * (size_t)part->length);
    return part;
}

static uint16_t *text_put(uint16_t *end, const js_text *text) {
    memcpy(end, text->units, 2 * (size_t)text->length);
    return end + text->length;
}

const js_text *js_text_join(js_machine *m, const js_value *texts, uint32_t count,
                            const js_text *between) {
    if (!js_spend(m, count))
        return NULL;
    double length = between && count ? (double)between->length * (count - 1) : 0;
    for (uint32_t i = 0; i < count; i++)
        length += texts[i].text->length;
    js_text *whole = js_text_make(m, length);
    uint16_t *end = whole ? whole->units : NULL;
    for (uint32_t i = 0; whole && i < count; i++)
        end = text_put(i && between ? text_put(end, between) : end, texts[i].text);
    return whole;
}

bool js_text_is(const js_text *text, const char *ascii) {
    for (uint32_t i = 0; i < text->length; i++)
        if (!ascii[i] || text->units[i] != (uint8_t)ascii[i])
            return false;
    return !ascii[text->length];
}

int js_text_compare(const js_text *a, const js_text *b) {
    for (uint32_t i = 0; i < a->length && i < b->length; i++)
        if (a->units[i] != b->units[i])
            return a->units[i] - b->units[i];
    return (a->length > b->length) - (a->length < b->length);
}

int64_t js_text_index(const js_text *key) {
    if (!key->length || key->length > 10 || (key->length > 1 && key->units[0] == '0'))
        return -1;
    int64_t index = 0;
    for (uint32_t i = 0; i < key->length; i++) {
        if (key->units[i] < '0' || key->units[i] > '9')
            return -1;
        index = index * 10 + (key->units[i] - '0');
    }
    return index < UINT32_MAX ? index : -1;
}

uint32_t js_text_character_size(const js_text *text, uint32_t at) {
    bool pair = at + 1 < text->length && text->units[at] >> 10 == 0xd800 >> 10 &&
                text->units[at + 1] >> 10 == 0xdc00 >> 10;
    return pair ? 2 : 1;
}

bool js_is_space(uint32_t c) {
    return (c >= '\t' && c <= '\r') || c == ' ' || c == 0xa0 || c == 0x1680 ||
           (c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029 || c == 0x202f ||
           c == 0x205f || c == 0x3000 || c == 0xfeff;
}

bool js_text_to_utf8(const js_text *text, char *out, size_t size) {
    uint32_t at = 0;
    while (at < text->length) {
        uint32_t c = text->units[at], units = js_text_character_size(text, at);
        if (units == 2)
            c = 0x10000 + ((c & 0x3ff) << 10 | (text->units[at + 1] & 0x3ffU));
        else if (!c || c >> 11 == 0xd800 >> 11)
            c = 0xfffd;
        size_t more = c >= 0x10000 ? 3 : c >= 0x800 ? 2 : c >= 0x80;
        if (more + 1 >= size)
            break;
        size -= more + 1;
        *out++ = (char)(more ? 0xff80U >> more | c >> 6 * more : c);
        while (more--)
            *out++ = (char)(0x80 | (c >> 6 * more & 0x3f));
        at += units;
    }
    *out = '\0';
    return at == text->length;
}

js_name js_name_of(const js_text *text) {
    js_name name;
    if (!js_text_to_utf8(text, name.utf8, sizeof name.utf8 - 3))
        text_append(name.utf8 + strlen(name.utf8), "...");
    return name;
}
