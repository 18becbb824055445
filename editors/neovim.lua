-- This works from Neovim 0.7 on.
local client
vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.yield",
  callback = function(event)
    vim.bo.filetype = "yield"
    vim.bo.commentstring = "# %s"
    local server = { name = "yieldc", cmd = { "yieldc", "lsp" } }
    if vim.lsp.start then
      vim.lsp.start(server)
    else
      client = client or vim.lsp.start_client(server)
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
