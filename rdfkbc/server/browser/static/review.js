// A page that comes back from the history shows what is stored now.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A key presses the button that names it in `data-key`.
addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select, textarea")) return;
  const buttons = [...document.querySelectorAll("[data-key]")];
  buttons.find((button) => button.dataset.key === event.key.toLowerCase())?.click();
});

// A browser drops a form that is on its way when another is sent. So the queue's steps are sent in turn, each for
// the fact that was shown at its key press. Those that wait behind a refused step are dropped with it.
const steps = [];
addEventListener("submit", async (event) => {
  const address = new URL(event.submitter?.getAttribute("formaction") ?? event.target.getAttribute("action"), location);
  if (!address.pathname.startsWith("/review/")) return;
  event.preventDefault();
  if (steps.push([address, new URLSearchParams(new FormData(event.target, event.submitter))]) > 1) return;
  while (steps.length) {
    const [address, body] = steps[0];
    address.searchParams.set("step", document.querySelector("#queue")?.dataset.step ?? "");
    document.querySelector("main").ariaBusy = true;
    try {
      const response = await fetch(address, { method: "POST", body });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      document.querySelector("main").replaceWith(page.querySelector("main"));
      sessionStorage.step = document.querySelector("#queue")?.dataset.step ?? "";
      history.replaceState(null, "", `/review?step=${sessionStorage.step}`);
      steps.splice(0, response.ok ? 1 : steps.length);
    } catch {
      steps.length = 0;
      alert("The server did not take this step. Check that it still runs, and reload the page.");
    }
  }
});

// A tab that returns to the queue can still undo its steps. A new tab has none.
addEventListener("click", (event) => {
  if (!event.target.matches("a[href='/review']") || !sessionStorage.step || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  location.assign(`/review?step=${sessionStorage.step}`);
});

// A field for an entity suggests names.
addEventListener("input", async ({ target: field }) => {
  if (field.list?.id !== "names") return;
  const typed = field.value;
  const names = await (await fetch(`/names?q=${encodeURIComponent(typed)}`)).json();
  if (typed === field.value) field.list.replaceChildren(...names.map((name) => new Option(name)));
});
