import { joinLines, splitLines, terminated, withoutEnding } from './lines.ts';

export interface IniStyle {
  readonly separator: string;
  readonly sectionPrefix: string;
  readonly sectionSuffix: string;
  readonly indentChar: string;
  /** Undefined to follow the section's other settings. */
  readonly indentWidth: number | undefined;
}

/** The lines from `start` up to `end`. They include the heading, which the global section lacks. */
interface Section {
  readonly start: number;
  readonly end: number;
}

interface Assignment {
  readonly index: number;
  readonly indentation: number;
  readonly name: string;
  /** The line up to its value. */
  readonly lead: string;
  readonly value: string;
}

/** An INI file as its lines. An edit touches the lines of one setting and no others. The global section is `''`. */
export class IniDocument {
  private readonly lines: string[];

  constructor(
    private readonly original: string,
    private readonly style: IniStyle,
  ) {
    this.lines = splitLines(original).map(terminated);
  }

  hasSection(name: string): boolean {
    return this.section(name) !== undefined;
  }

  get(sectionName: string, name: string): string | undefined {
    return this.occurrences(sectionName, name).at(-1)?.value;
  }

  addSection(name: string): this {
    if (this.hasSection(name)) return this;
    if (this.lines.length > 0) this.lines.push('\n');
    this.lines.push(`${this.style.sectionPrefix}${name}${this.style.sectionSuffix}\n`);
    return this;
  }

  set(sectionName: string, name: string, value: string): this {
    const existing = this.occurrences(sectionName, name);
    for (const { index, lead } of existing) this.lines[index] = terminated(lead + value);
    const section = this.addSection(sectionName).section(sectionName);
    if (existing.length > 0 || !section) return this;

    const { indentChar, indentWidth, separator } = this.style;
    const indentations = this.assignments(section).map((it) => it.indentation);
    const width = indentWidth ?? (indentations.length > 0 ? Math.min(...indentations) : 0);
    const added = [terminated(indentChar.repeat(width) + name + separator + value)];
    // The first global setting is kept apart from the heading that would otherwise follow it directly.
    if (section.end === 0 && this.lines.length > 0) added.push('\n');
    this.lines.splice(this.placeFor(section, name), 0, ...added);
    return this;
  }

  remove(sectionName: string, name: string): this {
    const existing = this.occurrences(sectionName, name);
    for (const { index } of existing.toReversed()) this.lines.splice(index, 1);
    const section = this.section(sectionName);
    if (existing.length > 0 && sectionName !== '' && section && section.end === section.start + 1) {
      this.lines.splice(section.start, 1);
    }
    return this;
  }

  toString(): string {
    return joinLines(this.lines, this.original);
  }

  /** Below a commented-out example of the setting, or else below the section's last line that is not blank. */
  private placeFor({ start, end }: Section, name: string): number {
    let place = start;
    for (let index = start; index < end; index++) {
      const line = this.lines[index] ?? '';
      const comment = /^\s*[#;]+(.*)$/s.exec(line)?.[1];
      if (comment !== undefined && this.parseAssignment(comment, index)?.name === name) return index + 1;
      if (line.trim() !== '') place = index + 1;
    }
    return place;
  }

  private headingOf(line: string): string | undefined {
    const { sectionPrefix: prefix, sectionSuffix: suffix } = this.style;
    const text = line.trim();
    if (text.length < prefix.length + suffix.length || !text.startsWith(prefix) || !text.endsWith(suffix)) {
      return undefined;
    }
    return text.slice(prefix.length, text.length - suffix.length);
  }

  /** Of two sections with one name, the later is the one that is read and edited. */
  private section(name: string): Section | undefined {
    const start = name === '' ? 0 : this.lines.findLastIndex((line) => this.headingOf(line) === name);
    if (start < 0) return undefined;
    const body = name === '' ? 0 : start + 1;
    const next = this.lines.findIndex((line, index) => index >= body && this.headingOf(line) !== undefined);
    return { start, end: next < 0 ? this.lines.length : next };
  }

  private occurrences(sectionName: string, name: string): Assignment[] {
    const section = this.section(sectionName);
    return section ? this.assignments(section).filter((it) => it.name === name) : [];
  }

  private assignments({ start, end }: Section): Assignment[] {
    return this.lines
      .slice(start, end)
      .flatMap((line, at) => (this.headingOf(line) === undefined && this.parseAssignment(line, start + at)) || []);
  }

  private parseAssignment(line: string, index: number): Assignment | undefined {
    const text = withoutEnding(line);
    const indentation = text.search(/\S/);
    if (indentation < 0 || '#;'.includes(text.charAt(indentation))) return undefined;
    const mark = this.style.separator.trim();
    const gap = text.slice(indentation).search(/[ \t]/);
    const at = mark === '' ? (gap < 0 ? -1 : indentation + gap) : text.indexOf(mark, indentation + 1);
    if (at < 0) return undefined;
    const value = text.slice(at + mark.length).replace(/^[ \t]+/, '');
    const name = text.slice(indentation, at).trimEnd();
    return { index, indentation, name, lead: text.slice(0, text.length - value.length), value };
  }
}
