import { expect, test } from 'vitest';
import { isolatedMachine } from '../support/machine.ts';
import type { Files } from '../support/scratch.ts';

interface Timeline {
  files?: Files;
  setUp?: string;
  manifest: string;
  /** A command that prints the managed state, without the help of the provider. */
  show: string;
  converged: string;
  drift: string;
}

/** The life that every provider must lead: noop, convergence, silence, rollback, and repair of drift. */
export function timeline(name: string, { files, setUp, manifest, show, converged, drift }: Timeline) {
  test(name, async () => {
    const machine = isolatedMachine(files);
    const rollBack = async () => {
      const { status, output } = await machine.bunraku('rollback');
      expect(status, output).toBe(0);
    };
    if (setUp) await machine.sh(setUp);
    const original = await machine.sh(show);
    expect(original).not.toBe(converged);

    expect(await machine.apply(manifest, 0, '--noop')).toContain('(noop)');
    expect(await machine.sh(show), 'noop changes nothing').toBe(original);

    await machine.apply(manifest, 2);
    expect(await machine.sh(show), 'apply converges').toBe(converged);
    expect(await machine.apply(manifest, 0), 'a second apply is silent').not.toMatch(/\/Stage|Warning|Error/);

    await rollBack();
    expect(await machine.sh(show), 'rollback restores').toBe(original);

    await machine.apply(manifest, 2);
    await machine.sh(drift);
    expect(await machine.sh(show)).not.toBe(converged);
    await machine.apply(manifest, 2);
    expect(await machine.sh(show), 'drift is repaired').toBe(converged);
  });
}
