#include "tests/bench/pager/paged_files.h"

#include "tests/bench/pager/open_world.h"
#include "tests/bench/pager/streamer.h"

#include <osg/Geode>
#include <osg/Geometry>
#include <osg/MatrixTransform>
#include <osg/PagedLOD>
#include <osg/ProxyNode>
#include <osgDB/WriteFile>

#include <cfloat>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

namespace {

struct file_format {
    const char *folder;
    const char *extension;
    const char *options;
};

constexpr file_format FORMATS[] = {
    {"plain-ive", ".ive", "noWriteExternalReferenceFiles"},
    {"zlib-ive", ".ive", "noWriteExternalReferenceFiles compressed"},
    {"plain-osgb", ".osgb", ""},
    {"zlib-osgb", ".osgb", "Compressor=zlib"},
};

struct captured_mesh {
    osg::ref_ptr<osg::Geode> node;
    unsigned batch_count = 0;
};

struct captured_batch {
    cellar_handle mesh;
    osg::ref_ptr<osg::Vec4Array> rows;
};

struct captured_cell {
    cellar_cell_info info{};
    unsigned number = 0;
    bool is_captured = false;
    osg::Matrixd frame;
    std::vector<captured_batch> batches;
    std::vector<cellar_cell_id> children;
};

struct captured_world {
    std::vector<captured_mesh> meshes; /* By handle. */
    std::map<cellar_cell_id, captured_cell> cells;
    std::vector<cellar_cell_id> roots;
    std::vector<paged_cell> table;
};

/* The peer gets the very values that a host gets, in types as narrow. */
template <typename array_type>
osg::ref_ptr<osg::Array> copy_attribute(const cellar_mesh_upload *mesh, cellar_attribute_use use,
                                        cellar_component component) {
    const cellar_attribute *attribute = cellar_mesh_attribute(mesh, use);
    if (attribute == nullptr) {
        return nullptr;
    }
    if (attribute->component != component) {
        throw std::runtime_error("the runtime's vertices have a type that is new to this program");
    }
    osg::ref_ptr<array_type> array = new array_type(mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        std::memcpy((*array)[i].ptr(), CELLAR_AT(char, attribute->bytes, attribute->stride, i),
                    sizeof((*array)[i]));
    }
    array->setBinding(osg::Array::BIND_PER_VERTEX);
    return array;
}

cellar_answer capture_mesh(void *user, const cellar_mesh_upload *mesh, cellar_handle *handle) {
    osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setVertexArray(
        copy_attribute<osg::Vec3Array>(mesh, CELLAR_ATTRIBUTE_POSITION, CELLAR_COMPONENT_F32));
    geometry->setNormalArray(
        copy_attribute<osg::Vec3bArray>(mesh, CELLAR_ATTRIBUTE_NORMAL, CELLAR_COMPONENT_I8));
    geometry->setColorArray(
        copy_attribute<osg::Vec4ubArray>(mesh, CELLAR_ATTRIBUTE_COLOR, CELLAR_COMPONENT_U8));
    const auto uv0 =
        copy_attribute<osg::Vec2Array>(mesh, CELLAR_ATTRIBUTE_UV0, CELLAR_COMPONENT_F32);
    if (uv0.valid()) {
        geometry->setTexCoordArray(0, uv0);
    }
    geometry->addPrimitiveSet(
        new osg::DrawElementsUShort(GL_TRIANGLES, mesh->index_count, mesh->indices));

    std::vector<captured_mesh> &meshes = static_cast<captured_world *>(user)->meshes;
    *handle = meshes.size();
    meshes.push_back({new osg::Geode});
    meshes.back().node->addDrawable(geometry);
    return CELLAR_ANSWER_DONE;
}

bool capture_tree(void *user, const cellar_cell_info *info) {
    captured_world &world = *static_cast<captured_world *>(user);
    captured_cell &cell = world.cells[info->id];
    cell.info = *info;
    cell.number = FIRST_CELL_NUMBER + world.table.size();
    (info->parent != 0 ? world.cells[info->parent].children : world.roots).push_back(info->id);

    paged_cell &entry = world.table.emplace_back();
    std::memcpy(entry.bounds_min, info->bounds_min, sizeof(entry.bounds_min));
    std::memcpy(entry.bounds_max, info->bounds_max, sizeof(entry.bounds_max));
    entry.name_id = info->name_id;
    return true;
}

captured_batch capture_batch(const cellar_draw_batch &batch) {
    osg::ref_ptr<osg::Vec4Array> rows = new osg::Vec4Array;
    for (uint32_t i = 0; i < batch.instance_count; i++) {
        const float *value =
            CELLAR_AT(cellar_draw_instance, batch.instances, batch.instance_stride, i)->transform;
        for (unsigned row = 0; row < ROWS_PER_INSTANCE; row++, value += 4) {
            rows->push_back({value[0], value[1], value[2], value[3]});
        }
    }
    return {batch.mesh, rows};
}

void capture_cell(const cellar_draw_cell &drawn, captured_world &world) {
    captured_cell &cell = world.cells.at(drawn.id);
    if (cell.is_captured) {
        return;
    }
    cell.is_captured = true;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            cell.frame(column, row) = drawn.frame[4 * row + column];
        }
    }
    for (uint32_t i = 0; i < drawn.batch_count; i++) {
        const auto *batch = CELLAR_AT(cellar_draw_batch, drawn.batches, drawn.batch_stride, i);
        cell.batches.push_back(capture_batch(*batch));
        world.meshes.at(batch->mesh).batch_count++;
    }
}

/* Has the runtime draw each level in turn. */
void capture_world(const std::string &cooked, captured_world &captured) {
    auto host = make_sized<cellar_host>();
    host.user = &captured;
    host.upload_mesh = capture_mesh;
    cellar_settings settings = make_unlimited_settings();
    settings.detail = CELLAR_DETAIL_LEVEL;
    const world_pointer world = open_world(cooked, settings, host);
    cellar_world_visit(world.get(), capture_tree, &captured);
    const auto pose = make_sized<cellar_pose>();
    cellar_viewer_move(world.get(), add_onlooker(world.get()), &pose);

    auto info = make_sized<cellar_world_info>();
    cellar_world_describe(world.get(), &info);
    double now_s = 0;
    for (settings.level = 0; settings.level < info.level_count; settings.level++) {
        cellar_world_configure(world.get(), &settings);
        do {
            cellar_world_wait(world.get(), 1000);
            now_s += 1;
            cellar_world_update(world.get(), now_s, 1000);
        } while (!read_stats(world.get()).settled);

        const cellar_draws *draws = cellar_world_draws(world.get());
        for (uint32_t i = 0; i < draws->cell_count; i++) {
            capture_cell(*CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i),
                         captured);
        }
    }
}

/* Nearer than this, the cell's error looks bigger than PIXEL_ERROR to a default viewer. */
float find_refining_distance(const cellar_cell_info &cell) {
    const double half_fov_rad = osg::DegreesToRadians(CELLAR_DEFAULT_FOV_DEGREES / 2);
    const double focal_px = CELLAR_DEFAULT_PICTURE_HEIGHT_PX / (2 * std::tan(half_fov_rad));
    return static_cast<float>(cell.error_m * focal_px / PIXEL_ERROR);
}

class paged_writer {
  public:
    paged_writer(const captured_world &world, const std::string &folder, const file_format &format)
        : world(world), folder(folder + "/" + format.folder + "/"), extension(format.extension),
          options(new osgDB::Options(format.options)) {
    }

    void write_all() const {
        std::filesystem::create_directories(folder);
        for (cellar_handle mesh = 0; mesh < world.meshes.size(); mesh++) {
            if (is_shared(mesh)) {
                write(*world.meshes[mesh].node, name_mesh_file(mesh));
            }
        }
        write_cells(world.roots, "root" + extension);

        std::ofstream table(folder + CELL_TABLE_FILE, std::ios::binary);
        table.write(reinterpret_cast<const char *>(world.table.data()),
                    static_cast<std::streamsize>(world.table.size() * sizeof(paged_cell)));
        if (!table.flush()) {
            throw std::runtime_error(folder + CELL_TABLE_FILE + " cannot be written");
        }
    }

  private:
    const captured_world &world;
    std::string folder;
    std::string extension;
    osg::ref_ptr<osgDB::Options> options;

    bool is_shared(cellar_handle mesh) const {
        return world.meshes[mesh].batch_count > 1;
    }

    std::string name_mesh_file(cellar_handle mesh) const {
        return SHARED_MESH_PREFIX + std::to_string(mesh) + extension;
    }

    void write(const osg::Node &node, const std::string &name) const {
        if (!osgDB::writeNodeFile(node, folder + name, options)) {
            throw std::runtime_error(folder + name + " cannot be written");
        }
    }

    void write_cells(const std::vector<cellar_cell_id> &cells, const std::string &name) const {
        const osg::ref_ptr<osg::Group> group = new osg::Group;
        for (const cellar_cell_id cell : cells) {
            group->addChild(make_cell(world.cells.at(cell)));
        }
        write(*group, name);
    }

    osg::ref_ptr<osg::Node> make_mesh(cellar_handle mesh) const {
        if (!is_shared(mesh)) {
            return world.meshes[mesh].node;
        }
        osg::ref_ptr<osg::ProxyNode> reference = new osg::ProxyNode;
        reference->setFileName(0, name_mesh_file(mesh));
        return reference;
    }

    /* A batch is two children: its mesh, and its instances. */
    osg::ref_ptr<osg::Node> make_content(const captured_cell &cell) const {
        osg::ref_ptr<osg::MatrixTransform> content = new osg::MatrixTransform(cell.frame);
        content->setNodeMask(cell.number);
        for (const captured_batch &batch : cell.batches) {
            const osg::ref_ptr<osg::Geometry> rows = new osg::Geometry;
            rows->setVertexArray(batch.rows);
            const osg::ref_ptr<osg::Geode> instances = new osg::Geode;
            instances->addDrawable(rows);
            content->addChild(make_mesh(batch.mesh));
            content->addChild(instances);
        }
        return content;
    }

    osg::ref_ptr<osg::Node> make_cell(const captured_cell &cell) const {
        if (cell.children.empty()) {
            return make_content(cell);
        }
        const std::string children_file = "cell-" + std::to_string(cell.number) + extension;
        write_cells(cell.children, children_file);

        const double *min = cell.info.bounds_min;
        const double *max = cell.info.bounds_max;
        const osg::BoundingBox box(min[0], min[1], min[2], max[0], max[1], max[2]);
        const float refining_m = find_refining_distance(cell.info);
        osg::ref_ptr<osg::PagedLOD> paged = new osg::PagedLOD;
        paged->setNodeMask(cell.number);
        paged->setCenter(box.center());
        paged->setRadius(box.radius());
        paged->addChild(make_content(cell), refining_m, FLT_MAX);
        paged->setFileName(1, children_file);
        paged->setRange(1, 0, refining_m);
        /* Coarse files first, since they name the finer ones. */
        paged->setPriorityOffset(1, static_cast<float>(cell.info.level));
        return paged;
    }
};

} // namespace

void write_paged_files(const std::string &cooked, const std::string &folder) {
    captured_world world;
    capture_world(cooked, world);
    for (const file_format &format : FORMATS) {
        paged_writer(world, folder, format).write_all();
    }
}
