// Types that manage part of a text file.
import { posix } from 'node:path';
import { defineSchema, parameter, property, textsOf } from './define.ts';

const asForFile = parameter('As for `file`.');

export const concatFile = defineSchema('concat_file', {
  doc: 'A file put together from `concat_fragment` resources.',
  namevars: ['path'],
  attributes: {
    path: parameter('The absolute path.'),
    ensure: property('`present` (the default) or `absent`.'),
    tag: parameter('Fragments with this tag belong to the file too.'),
    owner: asForFile,
    group: asForFile,
    mode: asForFile,
    order: parameter("How the fragments' orders are compared: `numeric` (the default) or `alpha`."),
    backup: asForFile,
    replace: asForFile,
    validate_cmd: asForFile,
    ensure_newline: parameter('Whether each fragment is made to end with a newline.'),
    format: parameter('`plain`, or merge as data: `yaml`, `json`, `json-pretty`, `json-array`, `json-array-pretty`.'),
    force: parameter('When merging data, whether the first of two values for one key wins instead of failing.'),
    selinux_ignore_defaults: asForFile,
    selrange: asForFile,
    selrole: asForFile,
    seltype: asForFile,
    seluser: asForFile,
    show_diff: asForFile,
    create_empty_file: parameter('Whether a file without content is created; `true` by default.'),
  },
});

export const concatFragment = defineSchema('concat_fragment', {
  doc: 'One piece of a `concat_file`.',
  attributes: {
    name: parameter('Any name. It orders fragments whose `order` is the same.'),
    target: parameter('The title or path of the `concat_file`.'),
    content: parameter('The text.'),
    source: parameter('Where the text comes from, as for `file`.'),
    order: parameter('The place in the file; 10 by default.'),
    tag: parameter('Joins the `concat_file` that has this tag.'),
  },
});

export const fileLine = defineSchema('file_line', {
  doc: 'One line of a file. Other lines are left byte for byte.',
  attributes: {
    name: parameter('Any name.'),
    ensure: property('`present` (the default) or `absent`.'),
    line: property('The line.'),
    match: parameter('A regular expression for the line to replace.'),
    match_for_absence: parameter('Whether `absent` removes the lines that `match` finds, instead of `line`.'),
    multiple: parameter('Whether `match` or `after` may find more than one line.'),
    after: parameter('A regular expression for the line after which a new line goes.'),
    path: parameter('The absolute path of the file, which must exist.'),
    replace: parameter('Whether a line that `match` finds is replaced; `true` by default.'),
    replace_all_matches_not_matching_line: parameter('Whether matches are replaced even if `line` is already there.'),
    encoding: parameter("The file's encoding; UTF-8 by default."),
    append_on_no_match: parameter('Whether the line is added when `match` finds nothing; `true` by default.'),
    provider: parameter('`ruby`, which is served natively.'),
  },
  autorequire: (resource, catalog) => textsOf(resource, 'path').map((path) => catalog.find('file', path)),
});

export const iniSetting = defineSchema('ini_setting', {
  doc: 'One setting of an INI file. Other lines are left byte for byte.',
  attributes: {
    name: parameter('Any name.'),
    ensure: property('`present` (the default) or `absent`.'),
    value: property("The setting's value."),
    section: parameter('The section; by default the part of the file before the first one.'),
    setting: parameter("The setting's name."),
    force_new_section_creation: parameter('Whether a missing section is created; `true` by default.'),
    path: parameter('The absolute path of the file.'),
    show_diff: parameter('Whether values are logged: `true`, `false`, or `md5` for their digests.'),
    key_val_separator: parameter('What goes between name and value; ` = ` by default.'),
    section_prefix: parameter("What opens a section's name; `[` by default."),
    section_suffix: parameter('What closes it; `]` by default.'),
    indent_char: parameter('The character that indents a new setting.'),
    indent_width: parameter("How many of them; by default as many as the section's other settings have."),
    refreshonly: parameter('Whether the value changes only on a refresh.'),
    provider: parameter('`ruby`, which is served natively.'),
  },
  autorequire: (resource, catalog) =>
    textsOf(resource, 'path').map((path) => catalog.find('file', posix.dirname(path))),
});
