/* OpenSceneGraph's DatabasePager with no window: a CullVisitor asks, updateSceneGraph() merges. */
#include "tests/bench/pager/paged_files.h"
#include "tests/bench/pager/streamer.h"

#include <osg/Geode>
#include <osg/Geometry>
#include <osg/PagedLOD>
#include <osgDB/DatabasePager>
#include <osgDB/FileNameUtils>
#include <osgDB/ReadFile>
#include <osgUtil/CullVisitor>

#include <chrono>
#include <climits>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <thread>

namespace {

constexpr std::chrono::microseconds POLL_INTERVAL(200);

/* Keeps one copy of each shared mesh for as long as a cell draws it. The registry's own cache would
 * keep expired cells too, and lets two threads read one mesh. */
class mesh_sharer : public osgDB::ReadFileCallback {
  public:
    osgDB::ReaderWriter::ReadResult readNode(const std::string &path,
                                             const osgDB::Options *options) override {
        const std::string name = osgDB::getSimpleFileName(path);
        if (name.rfind(SHARED_MESH_PREFIX, 0) != 0) {
            return ReadFileCallback::readNode(path, options);
        }
        const std::lock_guard<std::mutex> guard(lock);
        osg::ref_ptr<osg::Node> mesh;
        if (!meshes[name].lock(mesh)) {
            mesh = ReadFileCallback::readNode(path, options).getNode();
            meshes[name] = mesh;
        }
        return mesh.get();
    }

  private:
    std::mutex lock;
    std::map<std::string, osg::observer_ptr<osg::Node>> meshes;
};

/* Measures to a cell's box, as Cellar does, so that both choose the same cells. It lists them and
 * goes no deeper: sorting their meshes for drawing is no part of streaming. */
class cut_visitor : public osgUtil::CullVisitor {
  public:
    std::vector<paged_cell> table;
    point eye{};
    std::vector<const osg::Transform *> cut;
    bool is_coarse = false;

    using CullVisitor::apply;

    void apply(osg::PagedLOD &paged) override {
        distance_m = measure(find_cell(paged));
        is_coarse |= paged.getNumChildren() < 2 && distance_m < paged.getMaxRange(1);
        CullVisitor::apply(static_cast<osg::LOD &>(paged));
    }

    void apply(osg::Transform &content) override {
        cut.push_back(&content);
    }

    float getDistanceToViewPoint(const osg::Vec3 &, bool) const override {
        return distance_m;
    }

    const paged_cell &find_cell(const osg::Node &node) const {
        return table.at(node.getNodeMask() - FIRST_CELL_NUMBER);
    }

  private:
    float distance_m = 0; /* To the PagedLOD that has just been entered. */

    float measure(const paged_cell &cell) const {
        constexpr double MIN_DISTANCE_M = 0.1;
        osg::Vec3d gap;
        for (int axis = 0; axis < 3; axis++) {
            const double nearest =
                std::clamp(eye[axis], cell.bounds_min[axis], cell.bounds_max[axis]);
            gap[axis] = eye[axis] - nearest;
        }
        return static_cast<float>(std::max(gap.length(), MIN_DISTANCE_M));
    }
};

const osg::Geometry &find_geometry(const osg::Node *node) {
    while (node->asGeometry() == nullptr) {
        if (node->asGroup()->getNumChildren() == 0) {
            throw std::runtime_error("a shared mesh was not read");
        }
        node = node->asGroup()->getChild(0);
    }
    return *node->asGeometry();
}

uint64_t count_triangles(const osg::Transform &content) {
    uint64_t triangles = 0;
    for (unsigned i = 0; i < content.getNumChildren(); i += 2) {
        const osg::Geometry &mesh = find_geometry(content.getChild(i));
        const osg::Geometry &instances = find_geometry(content.getChild(i + 1));
        const uint64_t count = instances.getVertexArray()->getNumElements() / ROWS_PER_INSTANCE;
        triangles += count * (mesh.getPrimitiveSet(0)->getNumIndices() / 3);
    }
    return triangles;
}

std::vector<paged_cell> read_table(const std::string &path) {
    std::vector<paged_cell> table(std::filesystem::file_size(path) / sizeof(paged_cell));
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char *>(table.data()),
                   static_cast<std::streamsize>(table.size() * sizeof(paged_cell)))) {
        throw std::runtime_error(path + " cannot be read");
    }
    return table;
}

class osg_streamer : public streamer {
  public:
    /* Plug-ins and the table are loaded here, where neither their time nor their memory counts. */
    osg_streamer(const std::string &root_file, unsigned thread_count, bool frugal)
        : root_file(root_file) {
        osgDB::Registry *registry = osgDB::Registry::instance();
        registry->getReaderWriterForExtension(osgDB::getFileExtension(root_file));
        registry->loadLibrary(registry->createLibraryNameForExtension("serializers_osg"));
        registry->setReadFileCallback(new mesh_sharer);

        pager->setUpThreads(thread_count, 0);
        pager->setDoPreCompile(false);
        pager->setTargetMaximumNumberOfPageLOD(frugal ? 0 : UINT_MAX);

        visitor->table = read_table(osgDB::getFilePath(root_file) + "/" + CELL_TABLE_FILE);
        visitor->setDatabaseRequestHandler(pager);
        visitor->setFrameStamp(stamp);
        visitor->setStateGraph(new osgUtil::StateGraph);
        visitor->setRenderStage(new osgUtil::RenderStage);
        /* Cellar's detail does not depend on the direction of view either. */
        visitor->setCullingMode(osg::CullSettings::NO_CULLING);
        visitor->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
        visitor->pushViewport(new osg::Viewport(0, 0, 1, 1));
        visitor->pushProjectionMatrix(new osg::RefMatrix);
        visitor->pushModelViewMatrix(new osg::RefMatrix, osg::Transform::ABSOLUTE_RF);
    }

    ~osg_streamer() override {
        pager->cancel();
    }

    void open() override {
        root = osgDB::readRefNodeFile(root_file);
        if (!root) {
            throw std::runtime_error(root_file + " cannot be read");
        }
        pager->registerPagedLODs(root);
    }

    bool frame(const point &eye, double now_s, bool) override {
        stamp->setFrameNumber(stamp->getFrameNumber() + 1);
        stamp->setReferenceTime(now_s);
        pager->signalBeginFrame(stamp);
        pager->updateSceneGraph(*stamp);

        visitor->setTraversalNumber(stamp->getFrameNumber());
        visitor->eye = eye;
        visitor->cut.clear();
        visitor->is_coarse = false;
        root->accept(*visitor);
        pager->signalEndFrame();
        return !visitor->is_coarse;
    }

    /* The pager has nothing to block on. */
    void wait(double timeout_ms) override {
        const auto end = std::chrono::steady_clock::now() +
                         std::chrono::duration<double, std::milli>(timeout_ms);
        while (visitor->is_coarse && !pager->requiresUpdateSceneGraph() &&
               std::chrono::steady_clock::now() < end) {
            std::this_thread::sleep_for(POLL_INTERVAL);
        }
    }

    cut_summary summarise_cut() override {
        cut_summary cut;
        for (const osg::Transform *content : visitor->cut) {
            cut.name_sum += visitor->find_cell(*content).name_id;
            cut.triangles += count_triangles(*content);
        }
        return cut;
    }

  private:
    std::string root_file;
    osg::ref_ptr<osg::Node> root;
    osg::ref_ptr<osg::FrameStamp> stamp = new osg::FrameStamp;
    osg::ref_ptr<osgDB::DatabasePager> pager = new osgDB::DatabasePager;
    osg::ref_ptr<cut_visitor> visitor = new cut_visitor;
};

} // namespace

std::unique_ptr<streamer> make_osg_streamer(const std::string &root_file, unsigned thread_count,
                                            bool frugal) {
    return std::make_unique<osg_streamer>(root_file, thread_count, frugal);
}
