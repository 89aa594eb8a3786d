/** Runs `task` on each item, at most `jobs` at a time. After a failure none is started, and those under way are awaited. */
export async function sideBySide<T>(items: Iterable<T>, jobs: number, task: (item: T) => Promise<void>): Promise<void> {
  const queue = items[Symbol.iterator]();
  const failures: unknown[] = [];
  async function work(): Promise<void> {
    for (let next; failures.length === 0 && !(next = queue.next()).done;) {
      await task(next.value).catch((error) => failures.push(error));
    }
  }
  await Promise.all(Array.from({ length: jobs }, work));
  if (failures.length > 0) throw failures[0];
}
