/**
 * Keeps an answer in step with quick input. One question is out at a time, and an answer that the
 * input has overtaken is dropped.
 */
export function latest(ask, show, fail, { pause = 0 } = {}) {
  let turn = 0;
  let running = Promise.resolve();
  return async () => {
    const mine = ++turn;
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
    await running;
    if (mine !== turn) return;
    const ifLatest = (use) => (value) => mine === turn && use(value);
    const answer = Promise.resolve().then(ask);
    running = answer.catch(() => {});
    await answer.then(ifLatest(show), ifLatest(fail));
  };
}
