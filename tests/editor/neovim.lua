-- Edits a mod in Neovim with the documented set-up. Run it from the project's root, with yieldc on PATH.

local function check()
  dofile("editors/neovim.lua")
  vim.cmd("edit " .. vim.fn.tempname() .. ".yield")
  local lines = { "extends col1", "patch yield { add { \"é🌾\":   raod +1 } }" }
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
  local function wait_for(count)
    assert(vim.wait(20000, function()
      local found = vim.diagnostic.get(0)
      return #found == count and (count == 0 or found[1].code == "unknown_name")
    end), "the diagnostics did not arrive")
  end
  wait_for(1)
  assert(vim.diagnostic.get(0)[1].col == lines[2]:find("raod") - 1, "the column is wrong")

  local function ask(method, parameters)
    local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, 20000))
    return reply.result
  end
  local document = vim.lsp.util.make_text_document_params()
  local position = { line = 1, character = 29 }
  local fixes = ask("codeAction", { textDocument = document, range = { start = position, ["end"] = position } })
  vim.lsp.util.apply_workspace_edit(fixes[1].edit, "utf-16")
  wait_for(0)
  local hover = ask("hover", { textDocument = document, position = position })
  assert(hover.contents.value:find("input road: flag"), "the hover is wrong")
  local edits = ask("formatting", { textDocument = document, options = { tabSize = 2, insertSpaces = true } })
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), "utf-16")
  assert(vim.fn.getline(2) == "patch yield { add { \"é🌾\": road +1 } }", "the formatting is wrong")

  local renamed = ask("rename", { textDocument = document, position = { line = 1, character = 22 }, newName = "ripe" })
  vim.lsp.util.apply_workspace_edit(renamed, "utf-16")
  assert(vim.fn.getline(2) == "patch yield { add { ripe: road +1 } }", "the renaming is wrong")
  local outline = ask("documentSymbol", { textDocument = document })
  assert(outline[1].children[1].name == "ripe", "the outline is wrong")

  vim.cmd("hide edit tests/bad/support/name/effects.ruleset")
  assert(vim.wait(20000, function() return #vim.diagnostic.get(0) > 0 end), "a game's file shows no findings")
end

local is_fine, message = pcall(check)
print(is_fine and "neovim: ok\n" or message)
vim.cmd(is_fine and "qall!" or "cquit")
