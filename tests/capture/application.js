// The client list of the test application. `options` chooses its layout and its faults.
const layouts = {
  table: `<a href=/login>Sign out</a>
          <select id=status><option>Active<option>Archived</select>
          <table id=rows></table><button id=next disabled>Next</button>`,
  cards: `<nav><a hidden>Next</a><ul><li id=next><a href="#">Next</a></ul></nav>
          <main id=rows></main><footer><a href=/login>Sign out</a></footer>`,
  window: `<a href=/login>Sign out</a><div id=rows></div><i id=next></i><footer style="height: 3000px"></footer>`,
  feed: `<a href=/login>Sign out</a><div id=feed style="height: 400px; overflow: auto">
         <div id=rows></div></div><i id=next></i>`,
};
document.body.innerHTML = layouts[options.layout ?? "table"];
const [rows, next, feed] = ["rows", "next", "feed"].map(id => document.getElementById(id));
const sleep = ms => new Promise(done => setTimeout(done, ms ?? 0));
let page = Number(new URLSearchParams(location.search).get("from"));
let ended = false, loading = false, filter = location.search.replace("?", "&");

function disable(off) {
  next.toggleAttribute("disabled", off && next.tagName == "BUTTON");
  next.classList.toggle("disabled", off && next.tagName == "LI");
}

function request(number, signal) {
  const headers = {Authorization: `Bearer ${options.bearer}`};
  if (!options.graphql) return fetch(`/api/clients?page=${number}&key=${options.bearer}${filter}`, {headers, signal});
  const post = operation => fetch("/graphql", {method: "POST", body: JSON.stringify({operation, page: number})});
  post("Viewer");
  return post("ListClients");
}

async function load() {
  loading = true;
  disable(true);
  page += 1;
  if (page == options.stallsAt) return;
  while (page == options.freezesAt);
  if (options.cancelsFirst) {
    const controller = new AbortController();
    request(page, controller.signal).catch(() => {});
    await sleep(20);
    controller.abort();
  }
  const response = await request(page);
  const records = (await response.json()).data.clients;
  await sleep(options.drawsAfter);
  if (page == options.crashesAt) throw new Error("Cannot draw");
  if (page == options.needsDetailsAt && !(await fetch("/api/details")).ok) return;
  if (page == options.signsOutAt) return location.assign("/login");
  const html = records.map(() => `<tr><td><p style="height: 200px">A client</p></td></tr>`).join("");
  rows.innerHTML = next.tagName == "I" ? rows.innerHTML + html : html;
  ended = !!response.headers.get("X-Last") && !options.neverDisables;
  if (options.endsAtShortPage) ended = records.length < options.size;
  if (ended && options.saysEnd) rows.after("That is everyone");
  if (ended && options.removesNext) next.remove();
  disable(ended);
  loading = false;
}

let timer;
feed?.addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (!loading && !ended && feed.scrollTop + feed.clientHeight >= feed.scrollHeight - 5) load();
  }, 120);
});
if (options.layout == "window") {
  new IntersectionObserver(([seen]) => seen.isIntersecting && !loading && !ended && load()).observe(next);
  rows.style.marginTop = "800px";
}
next.onclick = options.reloads ? () => (location.search = `from=${page}`) : load;
document.getElementById("status")?.addEventListener("change", () => {
  [page, filter] = [0, "&archived=1"];
  load();
});
if (options.polls) setInterval(() => request(1), 400);
load();
