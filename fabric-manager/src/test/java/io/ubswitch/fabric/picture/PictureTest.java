package io.ubswitch.fabric.picture;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.fabric.topology.Role;
import io.ubswitch.fabric.topology.Shapes;
import io.ubswitch.fabric.topology.Topology;
import java.io.StringReader;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class PictureTest {
    private static final String AWKWARD = "<b>'x\" & \\N %s";

    @Test
    void namesStayTextInSvg() throws Exception {
        Document svg = parse(pair());

        assertThat(svg.getElementsByTagName("text").item(0).getTextContent()).isEqualTo(AWKWARD);
        assertThat(svg.getElementsByTagName("path").item(0).getTextContent())
                .isEqualTo(AWKWARD + " port 0 to s? port 3");
    }

    @Test
    void namesStayTextInDot() {
        assertThat(Dot.of(pair()))
                .isEqualTo(
                        """
                        graph fabric {
                          edge [fontsize=9];
                          n0 [label="<b>'x\\" &amp; \\\\N %s", shape=ellipse];
                          n1 [label="s?", shape=box];
                          n1 -- n0 [taillabel=3, headlabel=0];
                        }
                        """);
    }

    @Test
    void everyNodeHasAPlaceOfItsOwnAndEveryLinkIsDrawn() throws Exception {
        for (Topology shape :
                List.of(
                        Topology.builder().build(),
                        Shapes.line(1, 1),
                        Shapes.ring(6, 2),
                        Shapes.fatTree(4),
                        Shapes.torus(List.of(4, 4), 1),
                        Shapes.fullMeshGrid(List.of(3, 3), 1))) {
            var layout = new Layout(shape);

            assertThat(shape.nodes().mapToObj(node -> List.of(layout.x(node), layout.y(node))))
                    .doesNotHaveDuplicates()
                    .allMatch(place -> place.stream().allMatch(value -> value >= 0 && value <= 1));
            assertThat(parse(shape).getElementsByTagName("path").getLength())
                    .isEqualTo(shape.links().size());
        }
    }

    private static Topology pair() {
        var fabric = Topology.builder();
        return fabric.link(fabric.add(AWKWARD, Role.HOST), 0, fabric.add("s\n", Role.SWITCH), 3)
                .build();
    }

    private static Document parse(Topology topology) throws Exception {
        String svg = Svg.of(topology, _ -> Svg.Stroke.PLAIN).toString();
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(svg)));
    }
}
