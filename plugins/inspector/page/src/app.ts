const token = new URLSearchParams(location.search).get("token") ?? "";

void fetch("/api/status", { headers: { Authorization: `Bearer ${token}` } })
  .then((response) => response.json())
  .then((status) => (document.body.textContent = JSON.stringify(status, null, 2)));
