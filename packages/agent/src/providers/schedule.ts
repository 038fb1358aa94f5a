import { ParameterReader } from './parameter-reader.ts';
import { IN_SYNC, type Provider, type Resource } from './provider.ts';

const DAY_SECONDS = 86_400;
const PERIOD_SECONDS = { hourly: 3600, daily: DAY_SECONDS, weekly: 7 * DAY_SECONDS, monthly: 30 * DAY_SECONDS };
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const WEEKDAY = /^([0-6]|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)$/i;
const TIME_OF_DAY = String.raw`\s*([01]?\d|2[0-3])(:[0-5]?\d){0,2}\s*`;
const RANGE = new RegExp(`^${TIME_OF_DAY}-${TIME_OF_DAY}$`);

type Period = keyof typeof PERIOD_SECONDS;

function secondOfDay(time: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = time.split(':').map(Number);
  return hours * 3600 + minutes * 60 + seconds;
}

function isInAnother(period: Period, last: Date, now: Date): boolean {
  // Puppet compares only the one number, and so skips a run that comes exactly a day, month or year later.
  if (now.getTime() - last.getTime() > (PERIOD_SECONDS[period] + (period === 'hourly' ? 0 : 2 * DAY_SECONDS)) * 1000) {
    return true;
  }
  if (period === 'hourly') return last.getHours() !== now.getHours();
  if (period === 'daily') return last.getDate() !== now.getDate();
  if (period === 'monthly') return last.getMonth() !== now.getMonth();
  const startOfWeek = new Date(now.getFullYear(), now.getMonth(), now.getDate() - now.getDay());
  return last < startOfWeek;
}

/** When resources may be applied, in the machine's local time. */
export class Schedule {
  private readonly ranges: readonly (readonly number[])[] | undefined;
  private readonly weekdays: readonly number[] | undefined;
  private readonly period: Period | 'never' | undefined;
  private readonly byNumber: boolean;
  private readonly repeat: number;

  constructor(resource: Resource) {
    const reader = new ParameterReader(resource);
    this.ranges = reader
      .allMatching('range', RANGE, "a range such as '2:00 - 4:30'")
      ?.map((range) => range.split('-').map(secondOfDay));
    this.weekdays = reader
      .allMatching('weekday', WEEKDAY, 'a day of the week')
      ?.map((day) => (day.length === 1 ? Number(day) : WEEKDAYS.indexOf(day.slice(0, 3).toLowerCase())));
    this.period = reader.choice('period', ['hourly', 'daily', 'weekly', 'monthly', 'never']);
    this.byNumber = reader.choice('periodmatch', ['number', 'distance']) === 'number';
    this.repeat = reader.integer('repeat', 1) ?? 1;
    if (this.byNumber && this.repeat !== 1)
      throw reader.invalid('repeat', "it must be 1 unless periodmatch is 'distance'");
  }

  isDue(lastChecked: Date, now: Date): boolean {
    const { period } = this;
    if (period === 'never' || !this.isOpen(now)) return false;
    if (period === undefined) return true;
    if (this.byNumber) return isInAnother(period, lastChecked, now);
    return (now.getTime() - lastChecked.getTime()) / 1000 >= Math.floor(PERIOD_SECONDS[period] / this.repeat);
  }

  private isOpen(now: Date): boolean {
    const allows = (day: number): boolean => this.weekdays?.includes(day) ?? true;
    const today = now.getDay();
    if (!this.ranges) return allows(today);
    const second = now.getHours() * 3600 + now.getMinutes() * 60 + now.getSeconds();
    return this.ranges.some(([start = 0, end = 0]) => {
      if (start < end) return start <= second && second <= end && allows(today);
      // A range that passes midnight belongs to the day on which it starts.
      return second >= start ? allows(today) : second <= end && allows((today + 6) % 7);
    });
  }
}

export const scheduleProvider = (): Provider<Schedule> => ({
  validate: (resource) => new Schedule(resource),
  plan: () => IN_SYNC,
});
