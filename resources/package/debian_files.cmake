# Run by CPack on the staged files: what Debian's policy wants beyond a plain installation.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${share}/doc/danbi-studio)
# Debian's zsh looks for site-functions only below /usr/local.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
# Folders are made with the umask of whoever packages.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
