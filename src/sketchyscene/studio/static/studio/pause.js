/** A trigger that does some work once the calls to it pause. The work never runs twice at a time.
 * @param {number} milliseconds @param {() => Promise<unknown>} work */
export function afterPause(milliseconds, work) {
  let [timer, isRunning, isWanted] = [0, false, false];

  async function run() {
    isWanted = true;
    if (isRunning) return;
    [isRunning, isWanted] = [true, false];
    try {
      await work();
    } finally {
      isRunning = false;
      if (isWanted) run();
    }
  }

  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, milliseconds);
  };
}
