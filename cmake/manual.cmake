# A script that writes the man page of TOOL to OUTPUT. The commands and their options come from the
# tool's own help, so that the two cannot disagree.

function(read_help variable)
  execute_process(COMMAND ${TOOL} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${help}" PARENT_SCOPE)
endfunction()

read_help(help)
string(REGEX REPLACE ".*\ncommands:(.*)\noptions:.*" "\\1" names "${help}")
string(REGEX MATCHALL "\n  [a-z]+" names "${names}")
list(TRANSFORM names STRIP)

set(commands "")
foreach(name ${names})
  read_help(help ${name})
  string(REPLACE "\\" "\\e" help "${help}")
  string(REGEX REPLACE "\n   +" " " help "${help}")
  string(REGEX REPLACE "\n  ((-., )?--[^ \n]+( [^ \n]+)?) +" "\n.TP\n.B \\1\n\\\\&" help "${help}")
  string(REGEX REPLACE "^usage: ([^\n]*)\n" ".SS \\1" help "${help}")
  string(REPLACE "\n\noptions:" "" help "${help}")
  string(REPLACE "\n\nexamples:" "\n.PP\nExamples:\n.EX" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(APPEND commands "${help}.EE\n")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/iglp.1.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
