-- Opens a broken scene, waits for its finding, applies the fix, completes a field, and saves.
local function await(what, condition)
  assert(vim.wait(120000, condition, 10), "no " .. what)
end

local ok, failure = pcall(function()
  local client = vim.lsp.start_client({ name = "tenon", cmd = { "tenon", "lsp" }, root_dir = vim.fn.getcwd() })
  vim.cmd("edit hall.scene.toml")
  vim.lsp.buf_attach_client(0, client)
  await("finding", function() return #vim.diagnostic.get(0) == 1 end)
  local finding = vim.diagnostic.get(0)[1]
  print(finding.lnum, finding.col, finding.message)

  local function ask(method, params)
    params.textDocument = { uri = vim.uri_from_bufnr(0) }
    return vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 120000)[client].result
  end
  local cursor = { line = finding.lnum, character = 0 }
  local actions = ask("codeAction", { range = { start = cursor, ["end"] = cursor }, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  await("clean file", function() return #vim.diagnostic.get(0) == 0 end)

  vim.api.nvim_buf_set_lines(0, 2, 2, true, { "door.lo" })
  for _, item in ipairs(ask("completion", { position = { line = 2, character = 7 } })) do
    if item.label == "locked" then
      item.textEdit.newText = item.textEdit.newText .. "true"
      vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
    end
  end
  vim.cmd("write")
end)
if not ok then print(failure) end
vim.cmd(ok and "quitall" or "cquit")
