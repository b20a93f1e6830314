# The headers that msdebug-cc compiles against. The debugger takes any path with
# /ascendc/ in it for library code.
set(folder ${PROJECT_BINARY_DIR}/share/msdebug/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h)

set(installed)
macro(install_header from to)
  add_custom_command(OUTPUT ${folder}/${to}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${from} ${folder}/${to}
    DEPENDS ${from})
  list(APPEND installed ${folder}/${to})
endmacro()

install_header(../../libascend/isa/Native.h ascendc/Native.h)
install_header(../../libascend/chip/AddressMap.h ascendc/libascend/chip/AddressMap.h)
foreach(header IN LISTS headers)
  install_header(${header} ${header})
endforeach()

# alias_header(HEADER NAME...): CANN's other names for HEADER, or for a part of it.
function(alias_header header)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${folder}/${name} CONTENT "#include <${header}>\n")
  endforeach()
endfunction()
set(parts basic_intf common cube_intf operator_intf tensor tpipe type utils vec_intf
  operator_block_sync_intf operator_common_intf operator_data_copy_intf operator_dump_tensor_intf
  operator_dump_tensor_intf_impl operator_list_tensor_intf operator_mm_intf)
foreach(part IN LISTS parts)
  alias_header(kernel_operator.h kernel_${part}.h basic_api/kernel_${part}.h)
endforeach()
alias_header(kernel_operator.h adv_api/kernel_api.h basic_api/reg_compute/kernel_reg_compute_utils.h)
alias_header(tiling/tiling_api.h adv_api/tiling_api.h)
alias_header(ascendc/debug.h utils/debug/asc_assert.h utils/debug/asc_printf.h utils/debug/asc_time.h)
alias_header(ascendc/dump.h utils/debug/asc_dump.h)
alias_header(ascendc/simt.h
  simt_api/asc_simt.h simt_api/asc_fp16.h simt_api/asc_bf16.h simt_api/common_functions.h
  simt_api/device_atomic_functions.h simt_api/device_functions.h simt_api/device_sync_functions.h
  simt_api/device_warp_functions.h simt_api/math_constants.h simt_api/math_functions.h
  simt_api/vector_functions.h)
alias_header(lib/matmul_intf.h lib/matrix/matmul/matmul.h adv_api/matmul/matmul_intf.h)
alias_header(tiling/platform/platform_ascendc.h platform/platform_ascendc.h)
alias_header(acl/acl.h acl/acl_prof.h acl/acl_rt.h)

add_custom_target(ascendc-headers DEPENDS ${installed})
set_target_properties(ascendc-headers PROPERTIES INSTALLED_FILES "${installed}")
