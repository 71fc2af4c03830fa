#include "core/component/game.h"

/* In the order of CAMBER_HANDBRAKE and CAMBER_RESCUE. */
static const rules_name built_in_buttons[] = {
    {"handbrake", .since = 2}, {"rescue", .since = 2}, {0}};

enum { MAX_OWN_BUTTONS = CAMBER_MAX_BUTTONS - (COUNT_OF(built_in_buttons) - 1) };

static bool game_check_button(const reader *at, camber_value own, camber_value given) {
    const char *name = camber_text(given);
    if (!name[0] || !text_is_printable(name))
        return reader_expected(at, "a button's name", given);
    if (strlen(name) > CAMBER_MAX_ID_BYTES)
        return reader_limit(at, "a name may have %d bytes, got %zu", CAMBER_MAX_ID_BYTES,
                            strlen(name));
    if (rules_names_have(built_in_buttons, name, at->rules))
        return reader_fail(at, "\"%s\" is built in; list only the game's own buttons", name);
    CAMBER_EACH (earlier, own)
        if (earlier.index < at->index && strcmp(camber_text(earlier.value), name) == 0)
            return reader_fail(at, "\"%s\" is given twice", name);
    return true;
}

static bool game_settle(const reader *at, camber_value given, void *record) {
    (void)given;
    const game *props = record;
    camber_value own = props->buttons;
    reader here = reader_key(at, "buttons"), script_at = reader_key(at, "script"),
           source_at = reader_key(at, "source");
    if (props->script.at)
        return reader_fail(&script_at,
                           "only a scene file may name a file; give the text as \"source\"");
    if (props->source.at && camber_kind_of(props->source) != CAMBER_TEXT)
        return reader_expected(&source_at, "the text of a script", props->source);
    if (own.at && camber_kind_of(own) != CAMBER_LIST)
        return reader_expected(&here, "a list of names", own);
    if (camber_count(own) > MAX_OWN_BUTTONS)
        return reader_limit(&here, "may have %d names beside the built-in ones, got %zu",
                            MAX_OWN_BUTTONS, camber_count(own));
    CAMBER_EACH (item, own) {
        reader inner = reader_item(&here, &item);
        if (!game_check_button(&inner, own, item.value))
            return false;
    }
    return true;
}

static const field game_rows[] = {
    ENABLED_ROW(game),
    FIELD(ANY, game, buttons, "buttons",
          .help = "A list of up to 14 names, for buttons beside `handbrake` and `rescue`."),
    FIELD(BOOL, game, match, "match",
          .help = "In a scene with no Race, loading adds an `endless` one, for its lobby, "
                  "countdown, results and rematch."),
    FIELD(ANY, game, script, "script",
          .help =
              "The name of a JavaScript file beside the scene. Loading turns it into `source`."),
    FIELD(ANY, game, source, "source", .help = "The text of the script."),
    FIELD(TEXT, game, source_name, "sourceName", .optional = true,
          .help = "What messages call the script. Loading gives it the file's name."),
    FIELD(TEXT, game, score, "score", .optional = true,
          .help = "The number among a seat's Vars that the standings show as its `score`. In a "
                  "match, the highest leads."),
};

const field_table game_table = {FIELD_ROWS(game, game_rows), .settle = game_settle};

void game_list_buttons(camber_value own, uint32_t rules, camber_buffer *out) {
    size_t list = camber_open_list(out, NULL);
    for (const rules_name *button = built_in_buttons; button->name; button++)
        if (IN_RULES(button, rules))
            camber_put_text(out, NULL, button->name);
    CAMBER_EACH (item, own)
        camber_put(out, NULL, item.value);
    camber_close(out, list);
}
