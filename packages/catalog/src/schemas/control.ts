// Types that steer a run and manage nothing on the machine.
import { defineSchema, parameter, property } from './define.ts';

export const notify = defineSchema('notify', {
  doc: "Writes a message to the agent's log, which counts as a change.",
  attributes: {
    name: parameter('Any name.'),
    message: property('What to log; the name by default.'),
    withpath: parameter("Whether the message is preceded by the resource's path."),
  },
});

export const stage = defineSchema('stage', {
  doc: 'A phase of the run. A class joins one through its `stage` metaparameter.',
  attributes: { name: parameter("The stage's name.") },
});

export const schedule = defineSchema('schedule', {
  doc: 'Limits when resources are applied. A resource names one in its `schedule` metaparameter.',
  attributes: {
    name: parameter("The schedule's name."),
    range: parameter('Times of day, such as `2:00 - 4:30`, or a list of them.'),
    periodmatch: parameter('Whether periods are told apart by `number` on the calendar or by `distance` in time.'),
    period: parameter('`hourly`, `daily`, `weekly`, `monthly` or `never`.'),
    repeat: parameter('How many times in each period; 1 by default.'),
    weekday: parameter('Days of the week, by name or number.'),
  },
});

export const resources = defineSchema('resources', {
  doc: 'Removes every resource of a type that the catalog does not manage.',
  attributes: {
    name: parameter('The type.'),
    purge: parameter('Whether unmanaged resources are removed.'),
    unless_system_user: parameter('For users: spare those below `UID_MIN` (`true`, the default) or up to this uid.'),
    unless_uid: parameter('For users: spare these uids.'),
  },
});

export const anchor = defineSchema('anchor', {
  doc: 'A point to order other resources around. It passes refreshes on.',
  attributes: { name: parameter('Any name.') },
});
