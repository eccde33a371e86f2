# Builds the page in the working folder with NPM, and touches STAMP. All builds share its packages.

get_filename_component(page . ABSOLUTE)
if("${page}/package-lock.json" IS_NEWER_THAN "${page}/node_modules/.package-lock.json")
  execute_process(COMMAND "${NPM}" ci --no-audit --no-fund --loglevel=error RESULT_VARIABLE failed)
  if(failed)
    message(WARNING "npm could not fetch the packages of the inspector's page, so it is not built.")
    return()
  endif()
endif()
execute_process(COMMAND "${NPM}" run build --silent COMMAND_ERROR_IS_FATAL ANY)
file(TOUCH "${STAMP}")
