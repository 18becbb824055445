vim.filetype.add({ extension = { yield = "yield" } })
vim.api.nvim_create_autocmd("FileType", {
  pattern = "yield",
  callback = function()
    vim.bo.commentstring = "# %s"
    vim.lsp.start({ name = "yieldc", cmd = { "yieldc", "lsp" } })
  end,
})
