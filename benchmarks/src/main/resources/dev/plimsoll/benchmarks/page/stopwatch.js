// Times what a click sets going, from its event to the end of the frame that has the last answer.
// `window.measured` then gives that, with what was fetched and what is shown.

/** The text of each answer by its URL, with the address that the page had when it asked. */
const answers = new Map();
const realFetch = fetch;

window.fetch = async (url, options) => {
  const address = location.href;
  const response = await realFetch(url, options);
  if (url.pathname.startsWith('/page/')) answers.set(url.href, {address, text: response.clone().text()});
  return response;
};

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

async function measure(start) {
  await nextTask();
  do await new Promise(requestAnimationFrame); while (document.querySelector('[aria-busy=true]'));
  await nextTask();
  const millis = performance.now() - start;
  const own = [...answers].filter(([, {address}]) => address === location.href);
  const texts = await Promise.all(own.map(([, {text}]) => text));
  // The pools are a picture above the nodes, and no rows of their list.
  const lists = texts.filter((_, index) => !own[index][0].includes('/page/pools'));
  return {
    millis,
    bytes: texts.join('').length,
    rowsFetched: lists.reduce((rows, text) => rows + (JSON.parse(text).page?.rows.length ?? 0), 0),
    rowsShown: document.querySelectorAll('main tbody tr, main .finding').length,
    failure: document.querySelector('[role=alert]')?.innerText ?? '',
  };
}

/** Times the frame that first has a bar of progress, or else every answer. */
async function firstResponse(start) {
  await nextTask();
  do await new Promise(requestAnimationFrame); while (!document.querySelector('.progress') && document.querySelector('[aria-busy=true]'));
  await nextTask();
  return performance.now() - start;
}

addEventListener('click', ({timeStamp}) => Object.assign(window, {measured: measure(timeStamp), responded: firstResponse(timeStamp)}));

/** Fills the box that has the focus and presses Enter, in one step so that no pause in typing comes between. */
window.enter = (text) => {
  const start = performance.now();
  document.activeElement.value = text;
  document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}));
  window.measured = measure(start);
};
