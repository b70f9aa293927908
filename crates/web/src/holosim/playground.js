// Sends the form to api/idx-check, and shows the receipt as text.

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const receipt = /** @type {HTMLElement} */ (document.querySelector("pre"));

/** @type {(fields: FormData) => Promise<string>} */
async function check(fields) {
  const packet = JSON.parse(String(fields.get("packet")));
  const response = await fetch("api/idx-check", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ frozen_idx: fields.get("idx"), packet }),
  });
  return JSON.stringify(await response.json(), null, 2);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  receipt.textContent = await check(new FormData(form)).catch(String);
});
