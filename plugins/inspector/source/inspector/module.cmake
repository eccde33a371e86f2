include("${CMAKE_CURRENT_LIST_DIR}/EmbedPage.cmake")
keel_inspector_embed_page(${KEEL_MODULE})
