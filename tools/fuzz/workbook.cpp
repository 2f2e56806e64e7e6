// The input is the rows of a sheet, in a workbook that is otherwise sound.

#include "harness.h"
#include "read/formats.h"

using namespace fstore;
using namespace fstore::reading;

namespace {

File member(const std::string& name, const std::string& content) {
  return {name, content.size(), "", [content] {
            return Source([input = std::make_shared<Input>(input_of("", content))](
                              char* to, std::size_t room) { return input->read(to, room); });
          }};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::vector<File> members{
      member("xl/workbook.xml", R"(<w><sheet name="a" id="a"/></w>)"),
      member("xl/_rels/workbook.xml.rels", R"(<r><Relationship Id="a" Target="a.xml"/>
             <Relationship Type="/sharedStrings" Target="s.xml"/></r>)"),
      member("xl/s.xml", "<sst><si><t>text</t></si><si><t>label</t></si></sst>"),
      member("xl/a.xml", fmt::format("<w>{}</w>", fuzzing::text_of(data, size)))};
  Expansion expansion;
  fuzzing::check_reader(Purpose::predict,
                        [&](const Sink& sink) { read_workbook(members, expansion, sink); });
  return 0;
}
