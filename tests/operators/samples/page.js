export function start(button, list, template) {
  button.addEventListener("click", () => {
    const row = document.createElement("li");
    row.setAttribute("title", "new");
    list.append(template.cloneNode(true));
    list.insertAdjacentHTML("beforeend", "<hr>");
    setTimeout(() => row.remove(), 3000);
  });
  fetch("/cart").then((cart) => (document.querySelector("#total").textContent = cart.total));

  const xhr = new XMLHttpRequest();
  xhr.open("POST", "/log");
  xhr.onload = done;

  $("#more").on("click", () => $("<p>").text("more").appendTo(list));
  $.ajax({ url: "/items", type: "GET", success: show });
  $.get("/items", () => $(".old").detach());
}
