import type { Sql } from '../database/database.ts';
import { extentOf, SERVICE_GONE_MS } from '../orders/conditions.ts';
import { fieldsOf, itemsOf, type Fields } from './loose.ts';

/** For an agent with no service. One that has a service says more, and sooner, than a report that may be late. */
export async function noteReportedCondition(sql: Sql, node: string, report: Fields, now: number): Promise<void> {
  const held = itemsOf(report.held).flatMap((hold) => itemsOf(fieldsOf(hold).resources)).length;
  const rollback = fieldsOf(report.rollback);
  const wasUndone = typeof rollback.run === 'number';
  if (held > 0 || wasUndone) {
    const adding = sql.insertInto('agents').values({ node, held });
    await adding.onConflict((conflict) => conflict.doNothing()).execute();
  }
  const rolledBack = wasUndone ? extentOf(rollback) : report.journal_run === undefined ? undefined : null;
  await sql
    .updateTable('agents')
    .set({ disabled: null, held, rolled_back: rolledBack })
    .where('node', '=', node)
    .where((eb) => eb.or([eb('listened_at', 'is', null), eb('listened_at', '<', now - SERVICE_GONE_MS)]))
    .execute();
}
